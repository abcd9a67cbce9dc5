! As with nvfortran, ALLOCATED of a pointer says whether it is associated, and == compares logicals.
! Levels may repeat in a nest, clauses on a directive, and `collapse` may ask for too much.
program main
  use openacc
  implicit none
  type :: fields
    real, pointer :: set(:) => null(), unset(:) => null()
    real, allocatable :: owned(:)
  end type
  type(fields) :: x
  logical :: on_host
  allocate (x%set(3), x%owned(3))
  !$acc enter data copyin(x%set, x%owned) &
  !$acc   if(allocated(x%set) .and. allocated(x%owned))
  if (.not. acc_is_present(x%set)) error stop
  !$acc serial copyout(on_host) if(allocated(x%unset))
  on_host = acc_on_device(acc_device_host)
  !$acc end serial
  if (on_host == .false.) error stop
  if (.false. .and. on_host .eq. .false. .or. (1 > 2) /= associated(x%unset)) error stop
  call loose_directives
  print *, 'PASS'
contains
  subroutine loose_directives
    integer :: a(40, 6), pair(2), total, i, j
    !$acc kernels loop gang(2), vector(4) copyout(a,),
    do j = 1, 6
      !$acc loop gang(8), vector(32)
      do i = 1, 40
        a(i, j) = j
      end do
    end do
    total = 0
    !$acc
    !$acc parallel loop collapse(2) private(total) reduction(+:total) async(1) async(1)
    do j = 1, 6
      !$acc loop vector private(pair, pair)
      do i = 1, 40
        !$acc cache(a(:, j))
        pair = a(i, j)
        total = total + sum(pair)
      end do
    end do
    !$acc wait
    if (total /= 1680) error stop 'nests'
    !$acc parallel loop collapse(2)
    do j = 1, 6
      do i = 1, j
        a(i, j) = 0
      end do
    end do
    !$acc parallel loop collapse(2)
    do j = 1, 6
      if (j > 4) then
        do i = 39, 40
          a(i, j) = 0
        end do
      end if
    end do
    !$acc parallel loop gang vector seq independent
    do i = 8, 38
      a(i, 1) = a(i - 1, 1) + 1
    end do
    if (sum(a) /= 840 - 91 - 22 + 496) error stop 'clauses'
  end subroutine
end program
