! An internal procedure that a construct calls sees the construct's view of its host's variables.
module internal_procedures_code
  implicit none
contains
  subroutine outer(n, a, b, text, extra)
    integer :: n, a(n), b(:), i, calls, shifted(2:4), plain(3), never(5)
    integer, optional :: extra(:)
    integer, allocatable :: grown(:)
    character(*) :: text
    shifted = 5
    plain = 0
    grown = [7]
    calls = 0
    !$acc parallel loop gang vector
    do i = 1, n
      call fill
    end do
    call count_again
    if (calls /= n + 1) error stop 'FAIL shared scalar'
  contains
    subroutine fill
      !$acc routine seq
      a(i) = b(i) + shifted(2) + grown(1) + len(text) + plain(3)
      if (present(extra)) a(i) = a(i) + extra(1)
      call count_call
    end subroutine
    subroutine count_call
      !$acc routine seq
      !$acc atomic update
      calls = calls + 1
    end subroutine
    subroutine count_again
      never = 0
      !$acc serial
      call count_call
      !$acc end serial
    end subroutine
  end subroutine
end module

program internal_procedures
  use internal_procedures_code
  implicit none
  integer :: a(40), b(80), j
  b = [(j, j = 1, 80)]
  call outer(40, a, b(::2), 'abc')
  if (any(a /= [(2 * j - 1 + 5 + 7 + 3, j = 1, 40)])) error stop 'FAIL absent'
  call outer(40, a, b(::2), 'ab', [100])
  if (any(a /= [(2 * j - 1 + 5 + 7 + 2 + 100, j = 1, 40)])) error stop 'FAIL present'
  print *, 'PASS'
end program
