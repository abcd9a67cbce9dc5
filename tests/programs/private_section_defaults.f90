! A private section or component needs no data clause, although flang's code reads its bounds.
! NO-ORACLE: its openacc-legalize-data-values indexes a section as if it were the whole array.
program private_section_defaults
  implicit none
  integer :: sized(4), shaped(4), got(70)
  got = 0
  call compute(3, sized, shaped)
contains
  subroutine compute(n, sized, shaped)
    type work
      integer :: v(4)
    end type
    integer :: n, sized(*), shaped(:), automatic(n), i
    integer, allocatable :: held(:)
    type(work) :: w
    allocate (held(0:n))
    !$acc data copy(got)
    !$acc parallel loop default(present) private(shaped(1:n), automatic(1:n), held(1:n), w%v)
    do i = 1, 70
      shaped(1:n) = i
      automatic(1:n) = i
      held(1:n) = i
      w%v = i
      got(i) = shaped(2) + automatic(2) + held(n) + w%v(4)
    end do
    !$acc parallel loop private(sized(1:n))
    do i = 1, 70
      sized(1:n) = i
      got(i) = got(i) + sized(n)
    end do
    !$acc kernels
    !$acc loop independent private(automatic(1:n))
    do i = 1, 70
      automatic(1:n) = i
      call double(automatic)
      got(i) = got(i) + automatic(1)
    end do
    !$acc end kernels
    !$acc end data
    if (any(got /= [(7*i, i=1, 70)])) error stop 'FAIL'
    print *, 'PASS'
  end subroutine

  subroutine double(x)
    !$acc routine seq
    integer :: x(1)
    x = 2*x
  end subroutine
end program
