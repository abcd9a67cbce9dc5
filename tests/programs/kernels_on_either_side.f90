! A construct that becomes several launches gives one result, wherever `if` or `self` sends it.
program main
  implicit none
  integer :: a(200), b(200), total, way
  integer, allocatable :: grown(:)
  do way = 0, 3
    a = 1
    call run(a, b, total, 3, btest(way, 0), btest(way, 1))
    if (total /= 800 .or. any(a /= 806) .or. any(b /= 806)) error stop 'wrong result'
  end do
  !$acc kernels if(total < 0)
  grown = a + 1
  grown = grown(2:)
  !$acc end kernels
  if (size(grown) /= 199 .or. any(grown /= 807)) error stop 'the host may reallocate'
  print '(a)', 'PASS'
contains
  subroutine run(a, b, total, steps, offloads, stays)
    integer :: a(200), b(200), total, steps, step, i, c
    logical :: offloads, stays
    !$acc kernels if(offloads) self(stays .and. offloads)
    do step = 1, steps
      a = a + 1
    end do
    a(2:) = a(:199)
    total = sum(a)
    !$acc end kernels
    c = 1
    !$acc parallel if(offloads) copyin(total) async(1)
    c = 2 * c
    !$acc loop
    do i = 1, 200
      a(i) = a(i) + total + c
    end do
    !$acc loop
    do i = 1, 200
      b(i) = a(201 - i)
    end do
    !$acc end parallel
    !$acc wait(1)
  end subroutine
end program
