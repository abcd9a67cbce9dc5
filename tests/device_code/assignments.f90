! Array assignment with overlap and reallocation, WHERE, FORALL, pointers and local memory.
! RUN: compare-device %s
module cases
  implicit none
contains
  subroutine compute(x, n, r)
    !$acc routine seq
    real(8), intent(in) :: x
    integer, intent(in) :: n
    complex(8), intent(inout) :: r(24, 99)
    real(8), target :: v(n), a(n, 3), flat(6)
    real(8) :: first(4), second(4), shifted(-1:2)
    equivalence (first(2), second(1))
    real(8) :: pointee(4)
    pointer (address, pointee)
    real(8), allocatable :: grown(:), moved(:), one
    real(8), pointer :: p(:), q(:, :)
    integer :: order(n), i, j, status
    character(60) :: message
    v = [(x*i, i=1, n)]
    a = spread(v, 2, 3) + spread([0, 10, 20], 1, n)

    v = v(n:1:-1)
    v(2:) = v(:n - 1) + exp(v(2:))
    v = v/v(2) + sum(v)
    r(:n, 1) = v
    a(:, 1) = a(:, n/2) + a(:, 3)
    a(:3, :) = transpose(a(:3, :))
    a(2, :) = a(:3, 1)
    r(:3*n, 2) = reshape(a, [3*n])
    p => v(n:1:-1)
    v = 2*p
    v = cshift(v, 1) + doubled(v)
    r(:n, 3) = v
    first = [x, 2*x, 3*x, 4*x]
    second = first
    shifted = second
    shifted = shifted*shifted + reversed(shifted)
    r(:4, 4) = shifted
    associate (tail => v(2:))
      tail = v(:n - 1)
    end associate
    order = [(1 + mod(i, n), i=1, n)]
    v(order) = v
    order(order) = order
    v(order(:2)) = v(order(:2)) + v(order(2:3))
    a(order(:2), [3, 1]) = a(:2, :2)
    first(int(first/(2*first(4))) + [2, 1, 4, 3]) = 1.5d0*first(4) + [0, 9, 1, 2]
    r(:n + 4, 5) = [v(order), first]

    where (v > v(2))
      v = log(v)
    elsewhere (v < 1)
      v = v(n:1:-1)
    elsewhere
      v = sum(v)
    end where
    r(:n, 6) = v
    where (a > 11) a = sqrt(a - 11)
    where (v(n:1:-1) > 2) v = v + reversed(v)/3
    where (order > 1)
      where (12/(order - 1) > 4)
        v = v + maxval(v*2)
      elsewhere
        v = cshift(v, 1)
      end where
      v = v + 6/(order - 1)
    end where
    where (v > 0) v(order) = v
    forall (i=1:n) v(i) = v(n + 1 - i) + sum(a(i, :))
    forall (i=1:3, j=1:3, i /= j) a(i, j) = a(j, i)
    forall (i=1:3) a(:i, i) = a(:i, 4 - i)*2
    forall (i=1:n) order(order(i)) = i
    forall (i=1:3, order(i) > 1)
      where (a(:, i) > 2) a(:, i) = log(1 + a(:, 4 - i)**2)
      v(i) = v(i) + norm2(a(:, i))
    end forall
    r(:3*n, 7) = reshape(a, [3*n])
    r(:n, 8) = v + order

    grown = shifted
    r(:2, 9) = [lbound(grown), size(grown)]
    grown = [grown, v]
    grown = grown(2:) + 1
    grown = grown*2
    one = x
    call move_alloc(grown, moved)
    r(:n + 3, 10) = moved + one
    allocate (moved(2), stat=status, errmsg=message)
    r(1, 11) = status
    deallocate (grown, stat=status)
    r(2, 11) = status
    allocate (grown, source=a(2, :))
    allocate (p, mold=shifted)
    p = 7
    r(:8, 12) = [grown, p, dble(lbound(p))]
    deallocate (p)
    flat = [(x + i, i=1, 6)]
    q(0:1, 1:3) => flat
    p => flat(::2)
    r(:3, 13) = q(1, :)
    r(:4, 14) = merge(1, 0, [associated(p), associated(p, flat), associated(p, q(0, :)), allocated(grown)])

    call scale(a(2, :), 3)
    call scale(v(::2), (n + 1)/2)
    call scale_if_present(p)
    r(:n + 9, 15) = [a(2, :), v, flat]
    do i = 1, 4
      block
        real(8) :: work(n*4**i)
        work = [(x*j, j=1, size(work))]
        work = work(size(work):1:-1)
        r(i, 16) = work(2) + sum(work)
      end block
    end do
    r(:2, 17) = [large(x, n), nested(n)]
    address = loc(flat(2))
    pointee = flat(:4)
    r(:6, 18) = flat
  end subroutine

  elemental real(8) function doubled(x)
    !$acc routine seq
    real(8), intent(in) :: x
    doubled = 2*x
  end function

  function reversed(v)
    !$acc routine seq
    real(8), intent(in) :: v(:)
    real(8) :: reversed(size(v))
    reversed = v(size(v):1:-1)
  end function

  subroutine scale(v, n)
    !$acc routine seq
    integer, intent(in) :: n
    real(8), intent(inout) :: v(n)
    v = v*n
  end subroutine

  subroutine scale_if_present(v)
    !$acc routine seq
    real(8), intent(inout), optional :: v(:)
    call scale_first(v)
  end subroutine

  subroutine scale_first(v)
    !$acc routine seq
    real(8), intent(inout), optional :: v(*)
    if (present(v)) v(2) = -v(2)
  end subroutine

  recursive real(8) function large(x, n)
    !$acc routine seq
    real(8), intent(in) :: x
    integer, intent(in) :: n
    real(8) :: table(100000)
    table(::1000) = x
    large = table(1 + 1000*n)
  end function

  recursive function nested(n) result(total)
    !$acc routine seq
    integer, intent(in) :: n
    real(8) :: total, own(n)
    own = n
    total = 0
    if (n > 3) total = nested(n - 1)
    total = total + sum(own)
  end function
end module

include 'compare.inc'
