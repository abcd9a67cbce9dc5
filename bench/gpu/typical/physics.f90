! A `routine seq` with assumed-shape arguments, in a file of its own. caller.f90 calls it.
module physics
  implicit none
contains
  subroutine relax(t, q, rate)
    !$acc routine seq
    real(8), intent(inout) :: t(:)
    real(8), intent(in) :: q(:)
    real(8), value :: rate
    integer :: k
    do k = 1, size(t)
      t(k) = t(k) + rate*(q(k) - t(k))
    end do
  end subroutine
end module
