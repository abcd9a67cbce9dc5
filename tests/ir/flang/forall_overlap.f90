! flang stores no right side of a FORALL that assigns to a local target and reads it through a pointer.
! It is stored even in a file with no directive.
! RUN: flang-22 %s -o %t && not %t
! RUN: acckiln-flang %s -o %t && %t
subroutine reverse
  type record
    integer :: tag, v(0:9)
  end type
  type(record), target :: x
  integer, pointer :: w(:)
  x%v = [(m, m = 0, 9)]
  w => x%v
  forall (m = 0:9) x%v(m) = w(9 - m)
  if (x%v(9) /= 0) error stop
end subroutine

call reverse
end
