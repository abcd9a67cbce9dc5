! Arrays that are staged in shared memory, scalars or workspaces give the results of those that are not.
! devices: emu
module staged
  implicit none
  real(8), allocatable :: t(:, :)
  integer :: weights(-2:2) = [1, -2, 3, 5, -7]
  type extents
    integer :: rows, levels
  end type
  integer :: levels
  type(extents) :: grid
  integer, allocatable :: heights(:), field(:, :)
  !$acc declare create(levels, grid, heights, field)
contains
  subroutine expect(holds, name)
    logical :: holds
    character(*) :: name
    if (.not. holds) error stop name
  end subroutine

  subroutine lines(n, a)
    integer :: n, a(-3:n + 4), b(n), c(n), i, k, s, total, last
    total = 0
    !$acc kernels loop independent copyin(a(-1:n + 2)) copyout(b) reduction(+:total)
    do i = 1, n
      !$acc cache(a(i - 2:i + 2), weights)
      s = 0
      do k = i - 2, i + 2
        s = s + a(k)*weights(k - i)
      end do
      if (s > 0) s = s + a(i + 1)
      b(i) = s
      total = total + s
      last = a(i)
    end do
    c = [(sum(a(i - 2:i + 2)*weights), i = 1, n)]
    where (c > 0) c = c + a(2:n + 1)
    call expect(all(b == c) .and. total == sum(c), 'wide')
    if (n > 0) call expect(last == a(n), 'last')

    ! The directive names too little, and one read lies outside the window.
    !$acc parallel loop copyin(a) copyout(b)
    do i = 1, n
      !$acc cache(readonly: a(i:i))
      b(i) = a(n - i) + a(n - i + 1) + 2*a(n - i + 2)
      if (i == 1) b(i) = a(n - i + 5)
    end do
    c = [(merge(a(n + 4), a(n - i) + a(n - i + 1) + 2*a(n - i + 2), i == 1), i = 1, n)]
    call expect(all(b == c), 'backwards')

    !$acc parallel loop copyin(a(1:n)) copy(b, c)
    do i = 1, n
      !$acc cache(a(i - 1:i + 1), b(i), c(i))
      b(i) = b(i) - c(i)
      if (i > 1 .and. i < n) b(i) = a(i - 1) + a(i + 1) + a(i - 1)
    end do
    call expect(all(b(2:n - 1) == 2*a(1:n - 2) + a(3:n)), 'left')
  end subroutine

  subroutine planes(n, l, p)
    integer :: n, l, i, j
    real(8) :: p(:, :), b(n, l), c(l, n), d(n, l)
    d = t(0:n - 1, 1:l) + t(2:n + 1, 1:l) + t(1:n, 0:l - 1) - t(1:n, 2:l + 1)
    !$acc parallel loop collapse(2) copyin(t) copyout(b)
    do j = 1, l
      do i = 1, n
        !$acc cache(t(i - 1:i + 1, j - 1:j + 1))
        b(i, j) = t(i - 1, j) + t(i + 1, j) + t(i, j - 1) - t(i, j + 1)
      end do
    end do
    call expect(all(b == d), 'cross')

    !$acc parallel loop tile(32, 16) copyin(p, d) copyout(c)
    do j = 1, l
      do i = 1, n
        c(j, i) = p(i, j) + d(i, j)
      end do
    end do
    call expect(all(c == transpose(p + d)), 'turned')

    ! The gang writes what it then stages.
    !$acc parallel loop gang num_workers(2) vector_length(32) copy(d) copyout(b)
    do j = 1, l
      !$acc cache(d(1:n, j))
      !$acc loop vector
      do i = 1, n
        d(i, j) = i*i + j
      end do
      !$acc loop worker vector
      do i = 2, n - 1
        b(i, j) = d(i - 1, j) - 2*d(i, j) + d(i + 1, j)
      end do
    end do
    call expect(all(b(2:n - 1, :) == 2), 'rows')
  end subroutine

  subroutine product(n, a)
    integer :: n, i0, j0, k0, i, j, k
    complex :: a(n, 16), c(n, n)
    c = 0
    !$acc parallel loop gang collapse(2) copyin(a) copy(c)
    do j0 = 1, n, 16
      do i0 = 1, n, 16
        !$acc loop seq
        do k0 = 0, 8, 8
          !$acc cache(a)
          !$acc loop vector collapse(2)
          do j = j0, min(j0 + 15, n)
            do i = i0, min(n, i0 + 15)
              do k = 1, 8
                c(i, j) = c(i, j) + a(i, k0 + k)*a(j, k0 + k)
              end do
            end do
          end do
        end do
      end do
    end do
    call expect(all(c == matmul(a, transpose(a))), 'product')
  end subroutine

  subroutine reverse(column, n)
    !$acc routine seq
    integer :: n, column(n), old(n)
    old = column
    column = old(n:1:-1) + 1
  end subroutine

  integer function rotated(row, n) result(total)
    !$acc routine vector
    integer :: n, row(:), old(n), k
    total = row(1)
    !$acc loop vector
    do k = 1, n
      old(k) = row(k)
    end do
    !$acc loop vector reduction(+:total)
    do k = 2, n
      row(k) = old(k - 1)
      total = total + old(n + 1 - k)
    end do
  end function

  ! Only the first two loops may keep their last element in a scalar.
  subroutine columns(x, y, on_device)
    integer, target :: x(:, :)
    integer :: y(:), i, k, l, w(4)
    logical :: on_device
    integer, pointer :: p(:, :)
    p => x
    l = size(x, 2)
    !$acc parallel loop gang vector private(w) copy(x) if(on_device)
    do i = 1, size(x, 1)
      do k = 2, l
        x(i, k) = mod(x(i, k) + 3*x(i, k - 1), 97)
      end do
      do k = l - 2, 1, -2
        x(i, k) = mod(x(i, k + 2) - x(i, k + 1) + x(i, k), 89)
      end do
      do k = 2, l
        x(i, k) = mod(x(i, k - 1) + k, 83)
        p(i, k) = p(i, k) + 1
      end do
      w = 1
      !$acc loop seq reduction(max:w)
      do k = 2, 4
        w(k) = max(w(k), w(k - 1), k*i)
      end do
      x(i, 1) = x(i, 1) + mod(w(4), 3)
      do k = 2, l
        if (mod(x(i, k - 1), 2) == 0) x(i, k) = x(i, k - 1) + 5
      end do
    end do
    ! No thread comes to the array that would be too large.
    k = huge(k)
    !$acc parallel loop gang vector copy(x) if(on_device)
    do i = 1, size(x, 1)
      if (x(i, 1) == 7) cycle
      if (mod(i, 3) > 0) call reverse(x(i, :), l)
      if (x(i, 1) > 1000) call reverse(x(i, :), k)
    end do
    ! Nor to one that all these threads have no room for; and one that is large is seldom needed.
    k = 4000000
    !$acc parallel loop gang vector num_gangs(1000) copy(x) if(on_device)
    do i = 1, size(x, 1)
      if (x(i, 1) > 1000) call reverse(x(i, :), k)
      if (i == 2) then
        block
          integer :: large(k/100)
          large = x(i, 1)
          x(i, 1) = mod(sum(large), 97)
        end block
      end if
    end do
    !$acc parallel loop gang worker num_workers(3) copy(x) if(on_device)
    do i = 1, size(x, 1)
      if (mod(i, 5) > 0) x(i, 1) = rotated(x(i, :), l)
    end do
    !$acc parallel loop copy(y) if(on_device)
    do i = 1, size(y)
      y(i) = 2*y(i) + i
    end do
  end subroutine

  subroutine flip(column)
    !$acc routine seq
    integer :: column(:), a(levels), b(2, 0:grid%levels), c(size(heights)), k
    do k = 1, levels
      a(k) = column(k)
      b(:, k) = [k, column(k)]
      c(k) = 2*column(k)
    end do
    do k = 1, levels
      column(k) = a(levels + 1 - k) + b(1, k)*b(2, k) - c(k)
    end do
    column(2:) = column(:size(column) - 1)
  end subroutine

  subroutine flip_field(on_device)
    logical :: on_device
    integer :: i, k
    !$acc parallel loop gang vector if(on_device)
    do i = 1, size(field, 1)
      call flip(field(i, :))
      block
        integer :: old(levels)
        old = field(i, :)
        field(i, :) = old(levels:1:-1) + i
      end block
      field(i, :) = field(i, size(field, 2):1:-1) + field(i, 1)
      k = mod(i, levels)
      field(i, 2:k + 1) = field(i, :k)
    end do
    !$acc parallel loop gang worker if(on_device)
    do i = 1, size(field, 1)
      block
        integer :: old(levels)
        !$acc loop vector
        do k = 1, levels
          old(k) = field(i, k)
        end do
        !$acc loop vector
        do k = 1, levels
          field(i, k) = old(levels + 1 - k) + k
        end do
      end block
    end do
  end subroutine

  ! The device has `n` levels, whatever the host's variables say at the launch.
  subroutine module_sizes(n, on_host)
    integer :: n, on_host, i, expected(150, n)
    levels = n
    grid%levels = n
    allocate (heights(n), field(150, n))
    field = reshape([(mod(i*i, 31), i = 1, size(field))], shape(field))
    !$acc update device(levels, grid, field)
    call flip_field(.false.)
    expected = field
    levels = on_host
    grid%levels = on_host
    call flip_field(.true.)
    !$acc update self(field)
    call expect(all(field == expected), 'module sizes')
    deallocate (heights, field)
  end subroutine

  subroutine through_ends(value, n)
    !$acc routine seq
    integer :: value, n, room(n)
    room(1) = value
    room(n) = 1
    value = room(1) + room(max(n, value))
  end subroutine

  ! Under an IF, an array may be too large for a workspace, and its size may be absent.
  subroutine doubtful_sizes(large, small, sizes)
    integer :: large, x(40), i
    integer, optional :: small
    type(extents), optional :: sizes
    x = 1
    !$acc parallel loop gang vector copyin(small)
    do i = 1, size(x)
      if (i == 7) call through_ends(x(i), large)
      if (present(small)) call through_ends(x(i), small)
      if (present(sizes)) call through_ends(x(i), sizes%levels)
    end do
    call expect(sum(x) == merge(121, 41, present(small)), 'doubtful sizes')
  end subroutine
end module

program main
  use staged
  implicit none
  integer :: i, k, n, l
  integer, parameter :: sizes(*) = [0, 1, 37, 600]
  real(8), allocatable :: p(:, :)
  integer, allocatable :: x(:, :), y(:, :)
  do k = 1, size(sizes)
    n = sizes(k)
    l = min(n, 19)
    allocate (t(0:n + 1, 0:l + 1))
    t = reshape([(mod(i*i, 101), i = 1, size(t))], shape(t))
    p = reshape([(i, i = 1, n*l)], [n, l])
    call lines(n, [(mod(i*i, 23), i = 1, n + 8)])
    call planes(n, l, p)
    call product(l, [(cmplx(mod(i, 5), mod(i, 7)), i = 1, 16*l)])
    x = int(t(:, 1:))
    y = x
    do i = 1, 2
      if (l > 0) call columns(x(:, 2:), x(::i, 1), .true.)
      if (l > 0) call columns(y(:, 2:), y(::i, 1), .false.)
    end do
    call expect(all(x == y), 'columns')
    deallocate (t)
  end do
  call module_sizes(37, 37)
  call module_sizes(37, 36)
  call module_sizes(37, 0)
  call module_sizes(9, 50)
  call module_sizes(9, huge(0))
  call doubtful_sizes(5000000)
  call doubtful_sizes(9, 9, extents(1, 9))
  print *, 'PASS'
end program
