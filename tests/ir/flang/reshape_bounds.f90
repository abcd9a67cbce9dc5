! RESHAPE of an array with lower bounds below 1 is right when optimized, in a file with no directive.
! RUN: flang-22 -fc1 -emit-hlfir %s -o - | fir-opt-22 --simplify-hlfir-intrinsics | grep "addi.*nuw"
! RUN: acckiln-flang -O2 %s -o %t && %t
type record
  integer :: fixed(0:3, -1:1)
end type
type(record), volatile :: given
given%fixed = reshape([(i, i = 1, 12)], [4, 3])
call check(given%fixed, given)
contains
  subroutine check(a, r)
    type(record) :: r
    integer :: a(0:, -1:), line(12)
    line = reshape(a, [12])
    if (any(line /= [(i, i = 1, 12)])) error stop 'an argument'
    line = reshape(r%fixed, [12])
    if (any(line /= [(i, i = 1, 12)])) error stop 'a component'
  end subroutine
end
