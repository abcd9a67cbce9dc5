! A kernel finds the data that a pointer points at now, whatever bounds a clause once gave it.
! devices: host emu
program main
  implicit none
  integer, target :: store(200)
  integer, pointer :: p(:), q(:), t(:)
  integer :: i
  store = 0
  p => store(1:100)
  q => store(101:200)
  !$acc data copy(p(51:100), q(1:40))
  t => p
  p => q
  q => t
  !$acc parallel loop
  do i = 1, 40
    p(i) = i
  end do
  !$acc end data
  if (store(140) /= 40) then
    print *, 'expected 40, got', store(140)
    error stop
  end if
  print '(a)', 'PASS'
end program
