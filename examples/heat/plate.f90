! The plate whose temperature is computed. This file has no directives, and runs on the host.
module plate
  implicit none
  integer, parameter :: dp = kind(1.0d0)
contains

  ! A cold plate, of which one edge is held at 100 degrees.
  subroutine warm_one_edge(u)
    real(dp), intent(out) :: u(:, :)

    u = 0
    u(:, 1) = 100
  end subroutine

  subroutine report(step, u, change)
    integer, intent(in) :: step
    real(dp), intent(in) :: u(:, :), change

    print '(a, i0, a, f6.3, a, f6.4)', 'step ', step, ': mean ', sum(u) / size(u), &
      ', largest change ', change
  end subroutine
end module
