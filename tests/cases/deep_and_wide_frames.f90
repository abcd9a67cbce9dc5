! Recursion with large locals, and many large private arrays, run within a GPU's stack.
module frames
  implicit none
contains
  recursive integer function direct(n) result(total)
    !$acc routine seq
    integer, value :: n
    integer :: w(400), k
    w = [(n + k, k = 1, 400)]
    total = 0
    if (n > 0) total = direct(n - 1)
    total = total + w(mod(total, 400) + 1)
  end function
  recursive integer function ping(n) result(total)
    !$acc routine seq
    integer, value :: n
    integer :: w(300), k
    do k = 1, 300
      w(k) = n*k
    end do
    total = 0
    if (n > 0) total = pong(n - 1)
    total = total + w(mod(total, 300) + 1)
  end function
  recursive integer function pong(n) result(total)
    !$acc routine seq
    integer, value :: n
    total = ping(n) + 1
  end function
end module
program main
  use frames
  implicit none
  integer :: got(3, 8), i, k
  integer, dimension(8000) :: a, b, c, d, e, f, g, h, o, p, q, r, s, t, u, v, w, x
  !$acc parallel loop gang vector copyout(got)
  do i = 1, 8
    got(1, i) = direct(5*i)
    got(2, i) = ping(2*i)
    got(3, i) = i
  end do
  !$acc parallel loop gang vector private(a, b, c, d, e, f, g, h, o, p, q, r, s, t, u, v, w, x)
  do i = 1, 8
    !$acc loop seq
    do k = 1, 8000
      a(k) = k; b(k) = k; c(k) = k; d(k) = k; e(k) = k; f(k) = k; g(k) = k; h(k) = k; o(k) = k
      p(k) = k; q(k) = k; r(k) = k; s(k) = k; t(k) = k; u(k) = k; v(k) = k; w(k) = k; x(k) = k
    end do
    k = got(3, i)
    got(3, i) = a(k) + b(k) + c(k) + d(k) + e(k) + f(k) + g(k) + h(k) + o(k) + p(k) + q(k) + r(k) &
      + s(k) + t(k) + u(k) + v(k) + w(k) + x(k)
  end do
  do i = 1, 8
    if (any(got(:, i) /= [direct(5*i), ping(2*i), 18*i])) error stop 1
  end do
  print *, 'PASS'
end program
