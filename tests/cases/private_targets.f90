! The private copy of a target is a target.
module storage
  implicit none
  integer, parameter :: n = 50
  type patch
    integer :: f(4)
  end type
  type holder
    integer, allocatable :: held(:)
  end type
contains
  subroutine private_arrays(m, dummy)
    integer :: m, last(n), i
    integer, target :: fixed(4), automatic(m), dummy(:)
    integer, allocatable, target :: held(:)
    integer, pointer :: q(:)
    type(patch), target :: x
    allocate (held(4))
    nullify (q)
    !$acc parallel loop private(fixed, automatic, dummy, held, x, q)
    do i = 1, n
      fixed = [1, 2, 3, 4]
      automatic = fixed
      dummy = fixed
      held(:) = fixed
      x%f = fixed
      q => fixed
      q(2:4) = fixed(1:3)
      q => automatic
      q(2:4) = automatic(1:3)
      q => dummy
      dummy(2:4) = q(1:3)
      q => held
      q(2:4) = held(1:3) * 1
      q => x%f
      q(2:4) = x%f(1:3)
      last(i) = fixed(4) + 10 * automatic(4) + 100 * dummy(4) + 1000 * held(4) + 10000 * x%f(4)
    end do
    if (any(last /= 33333)) error stop 'overlapping assignments'

    associate (part => x%f)
      !$acc parallel loop private(part, q)
      do i = 1, n
        q => part
        part(m) = 1
        q(4) = q(4) + i
        last(i) = part(m)
      end do
    end associate
    if (last(n) /= n + 1) error stop 'an associate name of a part of a target'

    !$acc parallel loop gang private(fixed, q)
    do i = 1, n
      block
        integer :: j
        q => fixed
        fixed(1) = i
        !$acc loop auto
        do j = 2, m
          q(j) = fixed(j - 1) + 1
        end do
        last(i) = fixed(m)
      end block
    end do
    if (last(n) /= n + 3) error stop 'a recurrence'
  end subroutine

  subroutine private_components(x)
    class(holder), target :: x
    type(patch), pointer :: y
    integer, pointer :: q(:)
    integer :: last(n), i
    allocate (y)
    allocate (x%held(4), source=0)
    nullify (q)
    !$acc parallel loop private(x%held, y%f, q)
    do i = 1, n
      x%held(:) = [1, 2, 3, 4]
      q => x%held
      x%held(2:4) = q(1:3)
      y%f = [1, 2, 3, 4]
      q => y%f
      y%f(2:4) = q(1:3)
      last(i) = x%held(4) + 10 * y%f(4)
    end do
    if (any(last /= 33)) error stop 'components'
    deallocate (y)
  end subroutine

  subroutine firstprivate_scalar(v)
    real, target, optional :: v
    real, pointer :: w
    integer :: r(n), i
    v = 3
    r = 1
    nullify (w)
    !$acc parallel num_gangs(1) firstprivate(v)
    !$acc loop seq private(w)
    do i = 1, n
      w => v
      w = w + r(i)
    end do
    !$acc loop seq
    do i = 1, n
      r(i) = v
    end do
    !$acc end parallel
    if (r(1) /= n + 3 .or. v /= 3) error stop 'a firstprivate scalar'
  end subroutine

  subroutine firstprivate_array
    integer, target :: t(4)
    integer, pointer :: q(:)
    integer :: seen(n), i
    t = 1
    q => t
    !$acc parallel loop gang num_gangs(n) firstprivate(q)
    do i = 1, n
      seen(i) = sum(q(mod(i, 4) + 1:))
      q(mod(i, 4) + 1) = 1
    end do
    if (any(seen(:4) /= [3, 2, 1, 4])) error stop 'a firstprivate pointer'
    nullify (q)
    !$acc parallel loop gang num_gangs(n) firstprivate(t) private(q)
    do i = 1, n
      q => t
      q(2) = i
      seen(i) = t(2) * q(mod(i, 2) + 3)
    end do
    if (any(seen /= [(i, i = 1, n)]) .or. any(t /= 1)) error stop 'a firstprivate array'
  end subroutine

  subroutine reductions
    real(8), target :: t(4)
    integer, target :: s
    real(8), pointer :: w(:)
    integer, pointer :: p
    integer :: i
    t = 0
    s = 0
    nullify (w, p)
    associate (v => t)
      !$acc parallel loop reduction(+:v, s) private(w, p)
      do i = 1, 320
        w => v
        w(mod(i, 4) + 1) = w(mod(i, 4) + 1) + 1
        p => s
        p = p + 1
      end do
    end associate
    if (any(t /= 80) .or. s /= 320) error stop 'reductions'
  end subroutine
end module

program main
  use storage
  implicit none
  integer, target :: dummy(4)
  real, target :: v
  type(holder), target :: x
  call private_components(x)
  call private_arrays(4, dummy)
  call firstprivate_scalar(v)
  call firstprivate_array
  call reductions
  print '(a)', 'PASS'
end program
