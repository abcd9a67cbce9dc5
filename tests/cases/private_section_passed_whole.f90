! Beside a private or reduced section, the other elements are shared even where code takes the array whole.
module helpers
contains
  integer function total(a, n)
    !$acc routine seq
    integer :: n, a(n)
    total = sum(a)
  end function

  subroutine add_to(a, at, amount)
    !$acc routine seq
    real(8) :: a(:)
    integer, value :: at, amount
    a(at) = a(at) + amount
  end subroutine
end module

program private_section_passed_whole
  use helpers
  implicit none
  integer, parameter :: n = 40
  integer :: b(8), got(n), i, last
  real(8), allocatable :: h(:)
  b = [(10 * i, i = 1, 8)]
  !$acc parallel copy(b) copyout(got)
  !$acc loop gang vector private(b(2:3))
  do i = 1, n
    b(2:3) = i
    got(i) = total(b, 8)
  end do
  !$acc end parallel
  if (any(got /= [(310 + 2 * i, i = 1, n)]) .or. b(2) /= 20) error stop 'read by a routine'

  last = 5
  !$acc data copy(b(1:6))
  !$acc parallel loop gang copyout(got) private(b(2:3)) present(b(1:6))
  do i = 1, n
    b(2) = i
    b(3) = i
    got(i) = sum(b(1:last))
  end do
  !$acc end data
  if (any(got /= [(100 + 2 * i, i = 1, n)])) error stop 'a section that reaches beyond it'

  allocate(h(n + 3), source=1d0)
  !$acc parallel loop copy(h) reduction(+:h(1:2))
  do i = 1, n
    call add_to(h, 1 + mod(i, 2), 1)
    call add_to(h, i + 2, i)
    h(i + 2) = 2 * h(i + 2)
    !$acc atomic
    h(n + 3) = h(n + 3) + 1
  end do
  if (any(h /= [21, 21, (2 + 2 * i, i = 1, n), n + 1])) error stop 'written by a routine'

  !$acc parallel num_gangs(1) copy(b) firstprivate(b(1:2)) copyout(got)
  b(1) = 0
  b(8) = 1
  !$acc loop vector
  do i = 1, n
    got(i) = total(b, 8)
  end do
  !$acc end parallel
  if (any(got /= 271) .or. b(1) /= 10 .or. b(8) /= 1) error stop 'a clause of the construct'

  !$acc parallel num_gangs(1) copy(b) private(b(3:4)) firstprivate(b(1:2)) copyout(got)
  b(2) = b(1)
  b(3) = b(2)
  b(7) = b(3)
  got = 0
  !$acc end parallel
  if (any(b /= [10, 20, 30, 40, 50, 60, 10, 1])) error stop 'two clauses of the construct'

  !$acc parallel num_gangs(4) copy(b) reduction(+:b(1:2))
  b(1) = b(1) + b(8)
  !$acc end parallel
  if (b(1) /= 14 .and. b(1) /= 11) error stop 'a reduction of the construct'

  !$acc parallel num_gangs(1) copy(b, last) firstprivate(b) private(last) copyout(got)
  last = 7
  b(3) = b(4) + last
  got = b(3)
  !$acc end parallel
  if (any(got /= 47) .or. b(3) /= 30 .or. last /= 5) error stop 'whole variables in two clauses'
  print *, 'PASS'
end program
