! usage: PROGRAM SIDE REPEATS
! Times each loop of kernels.f90 on SIDE by SIDE elements, checks its result, and prints a line
! "NAME FORM SECONDS" with the best time. by_hand.cu does the same.
program main
  use kernels
  use timing
  implicit none
  integer, parameter :: launches_per_repeat = 500
  integer :: side, repeats, i, j
  real(8) :: dot

  side = argument(1)
  repeats = argument(2)
  allocate (a(side*side), b(side*side), c(side*side), u(side, side), v(side, side), sums(side))
  do i = 1, side*side
    b(i) = mod(i, 7)
    c(i) = mod(i, 5)
  end do
  do j = 1, side
    u(:, j) = b(side*(j - 1) + 1:side*j)
  end do
  !$acc enter data copyin(b, c, u) create(a, v, sums)

  do i = 1, 2
    call measure('triad', i)
    call check(all(a == b + 3*c))
    call measure('dot', i)
    call check(dot == sum(b*c))
    call measure('stencil', i)
    call check(all(4*v(2:side - 1, 2:side - 1) == u(:side - 2, 2:side - 1) + u(3:, 2:side - 1) &
                   + u(2:side - 1, :side - 2) + u(2:side - 1, 3:)))
    call measure('nested', i)
    call check(all(sums == sum(u, dim=1)))
  end do
  call measure('launch', 1)
  call check(a(1) == (repeats + 1)*launches_per_repeat)

contains

  subroutine run(name, form)
    character(*), intent(in) :: name
    integer, intent(in) :: form
    integer :: k
    select case (name)
    case ('triad')
      if (form == 1) call triad_allocatable(3d0)
      if (form == 2) call triad_dummy(a, b, c, 3d0)
    case ('dot')
      if (form == 1) dot = dot_allocatable()
      if (form == 2) dot = dot_dummy(b, c)
    case ('stencil')
      if (form == 1) call stencil_allocatable()
      if (form == 2) call stencil_dummy(u, v)
    case ('nested')
      if (form == 1) call nested_allocatable()
      if (form == 2) call nested_dummy(u, sums)
    case ('launch')
      do k = 1, launches_per_repeat
        call launch_allocatable()
      end do
    end select
  end subroutine

  subroutine measure(name, form)
    character(*), intent(in) :: name
    integer, intent(in) :: form
    character(11), parameter :: forms(2) = ['allocatable', 'dummy      ']
    a = 0
    v = 0
    sums = 0
    !$acc update device(a, v, sums)
    do while (is_timing(name, trim(forms(form)), merge(launches_per_repeat, 1, name == 'launch')))
      call run(name, form)
    end do
    !$acc update self(a, v, sums)
  end subroutine
end program
