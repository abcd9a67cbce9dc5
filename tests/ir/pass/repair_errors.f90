! RUN: not acckiln-flang -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=error:
subroutine host(a)
  integer :: a(5), i
  integer, save :: j
  integer, external :: applied
  !$acc parallel loop
  do i = 1, 5
    a(i) = applied(automatic)
  end do
  !$acc parallel loop
  do j = 1, 5
    ! CHECK: repair_errors.f90:[[@LINE+1]]:{{.*}} error: this procedure would miss the construct's copy of 'j'
    a(j) = applied(saved)
  end do
contains
  integer function automatic()
    automatic = i
  end function
  integer function saved()
    saved = j
  end function
end subroutine
