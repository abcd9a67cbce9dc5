! A private copy keeps the original's bounds, whatever kind of array it is.
program private_bounds
  implicit none
  real :: fixed(-1:3), got(8)
  real, allocatable :: grown(:,:)
  real, target :: wide(10)
  real, pointer :: view(:)
  integer :: i
  fixed = [(i, i = -1, 3)]
  allocate(grown(0:2, -2:-1))
  grown = reshape([(i, i = 1, 6)], [3, 2])
  wide = [(i, i = 1, 10)]
  view(4:) => wide(2:10:2)
  !$acc serial firstprivate(fixed, grown, view) copyout(got)
  got(1:3) = [fixed(-1), grown(2, -1), view(5)]
  got(4:6) = [lbound(grown, 1), lbound(grown, 2), lbound(view, 1)]
  fixed = 0; grown = 0; view = 0
  !$acc end serial
  if (any(got(1:6) /= [-1, 6, 4, 0, -2, 4])) error stop 'FAIL copies'
  if (fixed(3) /= 3 .or. grown(0, -2) /= 1 .or. wide(2) /= 2) error stop 'FAIL originals'
  call dummies(4, fixed, wide(1:9:4), wide)
  if (any(fixed /= [(i, i = -1, 3)]) .or. any(wide /= [(i, i = 1, 10)])) error stop 'FAIL dummies'
  print *, 'PASS'
contains
  subroutine dummies(n, explicit, assumed, unsized)
    integer, intent(in) :: n
    real :: explicit(0:n), assumed(7:), unsized(*), got(3)
    !$acc serial firstprivate(explicit, assumed, unsized(2:4)) copyout(got)
    got = [explicit(0), assumed(9), unsized(4)]
    explicit = 0; assumed = 0; unsized(2:4) = 0
    !$acc end serial
    if (any(got /= [-1, 9, 4])) error stop 'FAIL dummy copies'
  end subroutine
end program
