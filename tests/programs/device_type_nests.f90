! A collapse or tile for another device type leaves the inner loops in order.
module scans
  implicit none
contains
  subroutine scan_columns(a)
    !$acc routine gang
    integer :: a(30, 30, 4), i, j
    !$acc loop gang device_type(radeon) collapse(2)
    do j = 1, 30
      do i = 2, 30
        a(i, j, :) = a(i - 1, j, :) + 1
      end do
    end do
  end subroutine
end module

program main
  use scans
  implicit none
  integer :: a(30, 30, 4), i, j, k, total
  a = 1
  !$acc parallel loop device_type(radeon) collapse(2)
  do j = 1, 30
    do i = 2, 30
      a(i, j, :) = a(i - 1, j, :) + 1
    end do
  end do
  call check('collapse')

  !$acc kernels loop independent device_type(radeon) tile(4, 4, 2)
  do k = 1, 4
    do j = 1, 30
      do i = 2, 30
        a(i, j, k) = a(i - 1, j, k) + 1
      end do
    end do
  end do
  call check('tile')

  total = 0
  !$acc parallel loop reduction(+:total) collapse(3) device_type(nvidia, host) collapse(2)
  do k = 1, 4
    do j = 1, 30
      do i = 2, 30
        a(i, j, k) = a(i - 1, j, k) + 1
        total = total + 1
      end do
    end do
  end do
  if (total /= 4 * 30 * 29) error stop 'a reduction'
  call check('a smaller collapse of our own')

  !$acc parallel loop device_type(*) collapse(3) device_type(nvidia, host) tile(8, 2)
  do k = 1, 4
    do j = 1, 30
      do i = 2, 30
        a(i, j, k) = a(i - 1, j, k) + 1
      end do
    end do
  end do
  call check('a collapse for all other types')

  !$acc parallel loop device_type(radeon) collapse(force:2)
  do j = 1, 30
    a(1, j, :) = 1
    do i = 2, 30
      a(i, j, :) = a(i - 1, j, :) + 1
    end do
  end do
  call check('a forced collapse')

  !$acc parallel copy(a)
  call scan_columns(a)
  !$acc end parallel
  call check('a routine')
  print '(a)', 'PASS'
contains
  subroutine check(what)
    character(*) :: what
    if (any(a(30, :, :) /= 30)) error stop what
    a = 1
  end subroutine
end program
