! An array with no clause needs only the part that the construct uses to be present, whatever other
! parts are.
program main
  implicit none
  real, target :: a(4, 6), b(100)
  integer :: i
  a = 0
  b = 0
  !$acc data copy(a(:, 2:5), b(11:20))
  !$acc data create(a(:, 6:6), a(:, 1:1), b(30:40))
  call add_three(a, a, a, 2, 5)
  !$acc kernels
  b(11:20) = 1
  !$acc end kernels
  !$acc parallel loop
  do i = 11, 20
    b(i) = b(i) + 1
  end do
  !$acc end data
  !$acc end data
  if (sum(a) /= 48 .or. sum(b) /= 20) error stop
  print *, 'PASS'
contains
  subroutine add_three(explicit, assumed_shape, assumed_size, first, last)
    real, target :: explicit(4, 6), assumed_shape(:, :), assumed_size(4, *)
    integer, intent(in) :: first, last
    integer :: j
    !$acc parallel loop default(present)
    do j = first, last
      explicit(:, j) = explicit(:, j) + 1
    end do
    !$acc kernels default(present)
    assumed_shape(:, first:last) = assumed_shape(:, first:last) + 1
    !$acc end kernels
    !$acc parallel loop
    do j = first, last
      assumed_size(:, j) = assumed_size(:, j) + 1
    end do
  end subroutine
end program
