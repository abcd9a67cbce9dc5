! A module scalar that is declared only implicitly is still firstprivate in a construct.
! RUN: ACCKILN_PIPELINE=acc-implicit-declare,offload-livein-value-canonicalization,host-fallback acckiln-flang -J "$(dirname %t)" %s -o %t
! RUN: %t | grep PASS
module settings
  integer :: level = 1
contains
  integer function current()
    !$acc routine seq
    current = level
  end function
end module
program livein_after_implicit_declare
  use settings
  integer :: seen(1)
  !$acc serial
  level = 5
  seen(1) = level
  !$acc end serial
  if (level == 1 .and. seen(1) == 5) print *, 'PASS'
end program
