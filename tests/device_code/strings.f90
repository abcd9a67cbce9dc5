! Operators and intrinsics on strings.
! RUN: compare-device %s
module cases
  implicit none
contains
  subroutine compute(x, n, r)
    !$acc routine seq
    real(8), intent(in) :: x
    integer, intent(in) :: n
    complex(8), intent(inout) :: r(24, 99)
    character(12) :: text, words(3)
    character(n) :: short, pair(2)
    character(:), allocatable :: grown
    character(6, kind=4) :: wide
    integer :: i
    text = '  ab'//achar(96 + n)//' ab'
    short = 'abcdefgh'
    words = [character(12) :: 'pear', short, text]

    r(:5, 1) = merge(1, 0, [short == 'abcd', short < text, lge(short, 'abce'), text /= text(:8), 'abc ' == short(:3)])
    r(:6, 2) = [len_trim(text), index(text, 'ab'), index(text, 'ab', .true.), index(text, short), index(text, ''), iachar(text(5:5))]
    r(:4, 3) = [scan(text, short(2:)), scan(text, 'ab', n > 4), verify(text, ' ab'), verify(text, ' ', .true.)]
    call show(trim(text)//'|'//short, r(:, 4))
    call show(adjustl(text)//adjustr(text), r(:, 5))
    call show(repeat(short(:2), n)//max(short, 'abcde', text)//min(text, short), r(:, 6))
    text(3:) = text
    text = text(n:)//text
    forall (i=1:3) text(2*i:2*i + 1) = text(i + 2:i + 2)//short
    call show(text, r(:, 7))
    words = words(3:1:-1)
    words(:)(2:) = words(:)(:5)//'!'
    words = adjustl(words)
    call show(words(1)//words(3), r(:, 8))
    pair = words(2:)
    pair = cshift(pair, 1)
    words = eoshift(words, 1)
    where (words == '') words = pair(1)
    call show(pair(2)//words(3), r(:, 9))
    r(:5, 10) = [len_trim(words), findloc(words, pair(1)), count(words > 'b')]
    grown = short
    grown = grown//'-'//grown
    grown = grown(3:)
    call show(grown//padded(short, n + 2)//'.', r(:, 11))
    deallocate (grown)
    allocate (character(n) :: grown)
    grown(:) = 'xyz'
    pair = [short, grown]
    call show(pair(1)//pair(2), r(:, 12))
    select case (short)
    case ('abc')
      r(1, 13) = x
    case ('abcd':'abcde')
      r(2, 13) = x
    end select
    wide = short
    r(:3, 14) = [len_trim(wide), index(wide, 4_'cd'), len(trim(wide)//wide)]
  end subroutine

  subroutine show(text, codes)
    !$acc routine seq
    character(*), intent(in) :: text
    complex(8), intent(out) :: codes(24)
    integer :: i
    codes = len(text)
    do i = 1, min(len(text), 23)
      codes(i) = iachar(text(i:i))
    end do
  end subroutine

  function padded(text, length)
    !$acc routine seq
    character(*), intent(in) :: text
    integer, intent(in) :: length
    character(length) :: padded
    padded = text
  end function
end module

include 'compare.inc'
