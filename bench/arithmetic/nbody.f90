! Forces between all pairs of bodies: much arithmetic on little memory.
program nbody
  implicit none
  integer, parameter :: n = 4000
  real(8) :: x(n), y(n), force(n), pull, dx, dy
  integer :: step, i, j
  x = [(sin(real(i, 8)), i = 1, n)]
  y = [(cos(real(3*i, 8)), i = 1, n)]
  do step = 1, 12
    !$acc parallel loop gang private(pull, dx, dy)
    do i = 1, n
      pull = 0
      !$acc loop vector reduction(+:pull)
      do j = 1, n
        dx = x(j) - x(i)
        dy = y(j) - y(i)
        pull = pull + dx/sqrt(dx*dx + dy*dy + 1d-3)**3
      end do
      force(i) = pull
    end do
    x = x + 1d-9*force
  end do
  print *, sum(x)
end program
