! Each gang runs the array statements of a gang routine, whose arguments may be private to it.
module routines
  implicit none
  integer, parameter :: n = 320
contains
  subroutine sweep(work, r)
    !$acc routine gang
    integer :: work(:), r(n), i
    work = 3
    work = work + 1
    !$acc loop gang vector
    do i = 1, n
      r(i) = work(i) + i
    end do
  end subroutine
end module

program main
  use routines
  implicit none
  type record
    integer :: work(n)
  end type
  type(record) :: x
  integer :: work(n), r(n), s(n), i
  !$acc parallel num_gangs(3) vector_length(32) private(work, x%work)
  call sweep(work, r)
  call sweep(x%work, s)
  !$acc end parallel
  if (any(r /= [(4 + i, i = 1, n)])) error stop 'an array'
  if (any(s /= r)) error stop 'a component'
  print '(a)', 'PASS'
end program
