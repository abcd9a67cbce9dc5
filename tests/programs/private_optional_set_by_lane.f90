! The private copy of an optional scalar keeps what one lane of an inner loop assigns.
program private_optional_set_by_lane
  implicit none
  integer :: r(20), v, i
  v = 3
  call work(r, v)
  if (any(r /= [(i, i = 1, 20)])) error stop 'present'
  call work(r)
  if (any(r /= -1)) error stop 'absent'
  print '(a)', 'PASS'
contains
  subroutine work(r, v)
    integer :: r(20), j, m
    integer, optional :: v
    logical :: has_v
    has_v = present(v)
    !$acc parallel loop gang private(v)
    do j = 1, 20
      !$acc loop vector
      do m = 1, 40
        if (has_v .and. m == 35) v = j
      end do
      r(j) = -1
      if (has_v) r(j) = v
    end do
  end subroutine
end program
