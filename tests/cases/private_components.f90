! Each gang has its own copy of a private component or target, by whatever way the code reaches it.
module records
  implicit none
  integer, parameter :: n = 320
  type record
    integer :: tag, fixed(8)
    integer, allocatable :: v(:)
    integer, pointer :: p(:)
  end type
contains
  subroutine expect(r, what)
    integer :: r(n), i
    character(*) :: what
    if (any(r /= [(i, i = 1, n)])) error stop what
    r = 0
  end subroutine

  subroutine sections_in_data(x, r)
    class(record) :: x
    integer :: r(n), i, j
    !$acc data copy(x%v(1:4), x%fixed)
    !$acc parallel num_gangs(8) private(x%v(1:2), x%fixed(3:4))
    !$acc loop gang
    do i = 1, n
      x%v(1:2) = i
      x%fixed(3:4) = x%v(4)
      r(i) = x%v(mod(i, 2) + 1) + x%fixed(mod(i, 2) + 3) - 7
    end do
    !$acc end parallel
    call expect(r, 'a section')

    !$acc parallel num_gangs(8)
    !$acc loop gang private(x%v(1:2))
    do i = 1, n
      do j = 1, 2
        x%v(j) = i
      end do
      r(i) = x%v(mod(i, 2) + 1) + x%v(4) - 7
    end do
    !$acc end parallel
    !$acc end data
    call expect(r, 'a section of a loop')
    if (any(x%v /= 7) .or. any(x%fixed /= 7)) error stop 'the originals'
  end subroutine

  subroutine local_pointer(x, r)
    type(record), target :: x
    integer :: r(n), i
    !$acc parallel private(x%v)
    !$acc loop gang
    do i = 1, n
      block
        integer, pointer :: w(:)
        w => x%v
        x%v(1:3) = i
        x%v(1) = 0
        x%v(2:4) = w(1:3)
        r(i) = w(4)
      end block
    end do
    !$acc end parallel
    call expect(r, 'an overlap')
  end subroutine

  subroutine only_through_pointers(x, r)
    type(record) :: x
    integer, target :: t(8)
    integer :: r(n), i
    !$acc parallel loop gang firstprivate(x%p)
    do i = 1, n
      call step(x%p, r, i)
    end do
    call expect(r, 'a pointer argument')

    !$acc parallel private(t)
    !$acc loop gang
    do i = 1, n
      block
        integer, pointer :: w(:)
        w => t
        w(1:2) = i
        r(i) = w(mod(i, 2) + 1)
      end block
    end do
    !$acc end parallel
    call expect(r, 'a local pointer')
  end subroutine

  subroutine pointer_section(x, r)
    type(record) :: x
    integer :: r(n), i
    !$acc data copy(x%p(1:4))
    !$acc parallel private(x%p(1:4))
    !$acc loop
    do i = 1, n
      x%p(1:2) = i
      r(i) = x%p(mod(i, 2) + 1)
    end do
    !$acc end parallel
    !$acc end data
    call expect(r, 'a section of a pointer')
  end subroutine

  subroutine lower_bounds(r)
    type shifted
      integer :: tag, v(-1:9)
    end type
    type(shifted) :: x
    integer :: r(n), i
    x%v = [(i, i = -1, 9)]
    !$acc serial firstprivate(x%v(1:4))
    do i = 1, n
      r(i) = i + x%v(mod(i, 4) + 1) - mod(i, 4) - 1
    end do
    !$acc end serial
    call expect(r, 'lower bounds, read')
    !$acc parallel loop gang firstprivate(x%v(1:4))
    do i = 1, n
      x%v(1:2) = i
      r(i) = x%v(mod(i, 2) + 1) + x%v(4) - 4
    end do
    call expect(r, 'lower bounds, written')
  end subroutine

  subroutine element_in_data(r, k)
    integer :: r(n), k, t(3), i
    t = 7
    !$acc data copy(t(k))
    !$acc parallel firstprivate(t(k))
    !$acc loop gang
    do i = 1, n
      t(k) = i
      r(i) = t(k)
    end do
    !$acc end parallel
    !$acc end data
    call expect(r, 'an element')
    if (any(t /= 7)) error stop 'the original element'
  end subroutine

  subroutine reduced_through_pointer()
    integer, target :: total
    integer :: i
    total = 0
    !$acc parallel reduction(+:total)
    !$acc loop
    do i = 1, n
      call add(total, i)
    end do
    !$acc end parallel
    if (total /= n * (n + 1) / 2) error stop 'a reduction'
  end subroutine

  subroutine add(total, i)
    !$acc routine seq
    integer, pointer, intent(in) :: total
    integer :: i
    total = total + i
  end subroutine

  subroutine step(v, r, i)
    !$acc routine seq
    integer, pointer, intent(in) :: v(:)
    integer :: r(n), i
    v(1:2) = i
    r(i) = v(mod(i, 2) + 1)
  end subroutine
end module

program private_components
  use records
  implicit none
  type(record), target :: x
  integer :: r(n)
  allocate(x%v(8), x%p(8))
  x%v = 7
  x%p = 7
  x%fixed = 7
  call sections_in_data(x, r)
  call local_pointer(x, r)
  call only_through_pointers(x, r)
  call pointer_section(x, r)
  call lower_bounds(r)
  call element_in_data(r, 2)
  call reduced_through_pointer()
  print '(a)', 'PASS'
end program
