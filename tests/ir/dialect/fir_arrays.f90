! What flang prints for array statements, intrinsics, strings, loops and directives.
! RUN: flang-22 -fc1 -funsigned -frepack-arrays -emit-hlfir %s -o %t.hlfir && same-as-oracle %t.hlfir
! RUN: flang-22 -fc1 -funsigned -O2 -emit-fir %s -o %t.fir && same-as-oracle %t.fir
subroutine statements(a, b, v, picks, n)
  real :: a(:, :), b(n, n), v(0:), total, scratch
  integer :: picks(:), n, i, j
  interface
    function made(n)
      real :: made(n)
    end function
  end interface
  forall (i=1:n:2, j=1:n, a(i, j) > 0)
    a(i, j) = b(j, i)
    where (v > 0) v = i
  end forall
  where (v > 1)
    v = made(n)
  elsewhere (v < sum(v))
    v(picks) = 0
  elsewhere
    v = -v
  end where
  do concurrent (i=1:n, j=1:n, i /= j) local(scratch) local_init(v) reduce(+:total)
    scratch = a(i, j) * v(i)
    total = total + scratch
  end do
  !dir$ unroll 4
  !dir$ vector always
  do i = 1, n
    !dir$ prefetch v(i)
    v(i) = (v(i) + 1) * 2
  end do
  !dir$ ivdep
  do i = 1, n
    !dir$ noinline
    call elsewhere(v(i))
  end do
  read (*, *, iostat=j) (v(i), i=1, n), v(picks)
  v = made(n)
end subroutine

subroutine intrinsics(a, v, mask, z, u)
  real(8) :: a(:, :), v(:)
  logical(1) :: mask(:, :)
  complex :: z(4)
  unsigned :: u(3)
  real(2) :: half
  real(3) :: brain
  complex(10) :: extended
  a = matmul(transpose(a), cshift(a, [1, 2], 2)) + reshape(v, [2, 2], pad=v, order=[2, 1])
  v = eoshift(v, 1, 0d0) * product(a, 1, mask) + maxval(a, 2) - minval(v) + dot_product(v, v)
  print *, all(mask), any(mask, 1), count(mask, 2), maxloc(a, mask=mask, back=.true.), minloc(v, 1)
  print *, pack(a, mask), spread(v, 1, 2), [(v(i), i=1, size(v))], shape(a), u / 2u
  z%re = z%im
  z = -z * conjg(z) / (z - (1, 2)) + z**2
  if (z(1) == z(2)) extended = cmplx(half, brain, 10) + (1.5_10, 2)
end subroutine

function strings(text, list, wide) result(joined)
  character(*) :: text, list(:)
  character(len=3, kind=2) :: wide
  character(:), allocatable :: joined
  character(8), external :: named
  joined = trim(text) // adjustl(list(1)(2:)) // max(text, "m") // named()
  list(:)(1:1) = [character(4) :: text, "é"]
  wide = text
  if (lge(text, joined) .or. wide == 2_"ab") print *, index(text, "a", back=.true.), len(list // text)
  select case (text)
  case ("a":"f", "z")
    stop "early"
  end select
  select case (len(text))
  case (:0, 5:9, 20:)
    error stop
  end select
end function
