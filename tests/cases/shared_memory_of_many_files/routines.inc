contains
  subroutine flip(x)
    !$acc routine worker
    real(8) :: x(1800), w(1800)
    integer :: k
    !$acc loop worker vector
    do k = 1, 1800
      w(k) = x(k)
    end do
    !$acc loop worker vector
    do k = 1, 1800
      x(k) = w(1801 - k) + step
    end do
  end subroutine
  subroutine flip_row(x)
    !$acc routine vector
    real(8) :: x(40), w(40)
    integer :: k
    !$acc loop vector
    do k = 1, 40
      w(k) = x(k)
    end do
    !$acc loop vector
    do k = 1, 40
      x(k) = w(41 - k) + step
    end do
  end subroutine
