! An internal procedure that a construct calls sees the construct's private, firstprivate, reduction
! and DO copies of its host's variables, however those are stored.
module indices
  implicit none
  integer :: row = -1
contains
  subroutine automatic(a)
    integer :: a(:), i, c, own, total
    own = -1
    !$acc data copy(a, own)
    !$acc parallel loop private(own)
    do i = 1, size(a)
      call set_own
      a(i) = own
    end do
    do c = 1, 10
      !$acc parallel loop async(1)
      do i = 1, size(a)
        a(i) = a(i) + step()
      end do
    end do
    !$acc wait
    !$acc end data
    if (any(a /= [(3 * i + 55, i = 1, size(a))]) .or. own /= -1) error stop 'automatic'
    total = 5
    !$acc parallel loop reduction(+:total)
    do i = 1, 100
      call add
    end do
    if (total /= 5055) error stop 'automatic reduction'
  contains
    subroutine set_own
      own = 3 * i
    end subroutine
    integer function step()
      step = plus_zero(c)
    end function
    subroutine add
      total = total + i
    end subroutine
  end subroutine

  integer function plus_zero(n)
    integer, intent(in) :: n
    plus_zero = n
  end function

  subroutine saved(a)
    integer :: a(50), shared, first
    integer, save :: i, c, work(-1:2), total, calls
    integer, allocatable, save :: grown(:)
    common /numbers/ shared, first
    work = 7
    first = 100
    grown = [1, 2]
    total = 5
    calls = 0
    !$acc parallel loop gang private(work, grown) firstprivate(first) reduction(+:total)
    do i = 1, 50
      call outer_step
      a(i) = work(-1) + work(2) + grown(2)
    end do
    if (any(a /= [(4 * i + 100, i = 1, 50)])) error stop 'saved'
    if (any(work /= 7) .or. grown(2) /= 2 .or. total /= 1280 .or. calls /= 50) error stop 'originals'

    !$acc parallel loop
    do row = 1, 50
      a(row) = current_row()
    end do
    if (any(a /= [(i, i = 1, 50)]) .or. current_row() /= row) error stop 'module variable'

    !$acc data copy(a)
    do c = 1, 10
      !$acc parallel loop async(1)
      do row = 1, 50
        a(row) = a(row) + step()
      end do
    end do
    !$acc wait
    !$acc end data
    if (a(50) /= 105) error stop 'async'
    call sibling
  contains
    subroutine outer_step
      call inner_step
      work(2) = first
      !$acc atomic
      calls = calls + 1
    end subroutine
    subroutine inner_step
      work(-1) = i
      grown(2) = 3 * i
      total = total + i
    end subroutine
    integer function current_row()
      current_row = row
    end function
    integer function step()
      step = c
    end function
    subroutine sibling
      !$acc kernels
      do row = 1, 50
        a(row) = -current_row()
      end do
      !$acc end kernels
      if (a(1) /= -1 .or. a(50) /= -50) error stop 'sibling'
    end subroutine
  end subroutine

  subroutine orphan(a)
    !$acc routine vector
    integer :: a(50), j, t
    !$acc loop vector private(t)
    do j = 1, 50
      call square
      a(j) = t
    end do
  contains
    subroutine square
      t = j * j
    end subroutine
  end subroutine
end module

program main
  use indices
  implicit none
  integer :: a(50), table(4), k, t
  integer :: i = 0, shift = 5
  call automatic(a)
  call saved(a)
  !$acc parallel num_gangs(1) copyout(a)
  call orphan(a)
  !$acc end parallel
  if (any(a /= [(k * k, k = 1, 50)])) error stop 'orphan loop'

  table = 9
  !$acc parallel num_gangs(4) copyout(a)
  shift = shift + 1
  !$acc loop gang private(table)
  do i = 1, 50
    table = 1
    a(i) = twice()
  end do
  !$acc end parallel
  if (any(a /= [(2 * k + 7, k = 1, 50)]) .or. shift /= 5) error stop 'main program'
  i = 1
  if (applied(twice) /= 16) error stop 'as an argument'

  !$acc parallel loop gang vector
  do k = 1, 50
    t = 5 * k
    a(k) = temporary()
  end do
  if (any(a /= [(5 * k, k = 1, 50)])) error stop 'temporary'
  print '(a)', 'PASS'
contains
  integer function twice()
    !$acc routine seq
    twice = 2 * i + shift + table(3)
  end function
  integer function temporary()
    temporary = t
  end function
  integer function applied(f)
    integer, external :: f
    applied = f()
  end function
end program
