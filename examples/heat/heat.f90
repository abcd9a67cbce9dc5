! Heat spreads into a plate from one edge. docs/tutorial.md builds this program for each device.
program heat
  use plate
  use solver
  implicit none
  integer, parameter :: n = 128, steps = 300
  real(dp), allocatable :: u(:, :), next(:, :)
  real(dp) :: change
  integer :: step

  allocate(u(n, n), next(n, n))
  call warm_one_edge(u)

  !$acc data copy(u) create(next)
  do step = 1, steps
    call advance(n, u, next, change)
    if (mod(step, 100) == 0) then
      !$acc update self(u)
      call report(step, u, change)
    end if
  end do
  !$acc end data
end program
