! CSHIFT and EOSHIFT are right when optimized, in a file with no directive.
! RUN: flang-22 -fc1 -emit-hlfir %s -o - | fir-opt-22 --simplify-hlfir-intrinsics | grep "addi.*nuw"
! RUN: acckiln-flang -O2 %s -o %t && %t
integer, volatile :: back = -1, n = 3
call shift(reshape([(i, i = 1, 12)], [4, 3]), ['ab', 'cd', 'ef'], back, n)
contains
  subroutine shift(a, words, back, n)
    type record
      integer, allocatable :: items(:)
      integer :: fixed(0:1, -1:0) = reshape([1, 2, 3, 4], [2, 2])
    end type
    integer :: a(0:, -1:), back, n, b(4, 3)
    character(*) :: words(0:)
    type(record) :: records(2)
    b = a
    b(:, :n) = cshift(b(:, :n), -1, 2)
    if (any(b(1, :) /= [9, 1, 5])) error stop 'a section'
    b = cshift(a, 1, 2)
    if (any(b(4, :) /= [8, 12, 4])) error stop 'lower bounds'
    b = cshift(a + 1, [back, 6, 0])
    if (any(b(1, :) /= [5, 8, 10])) error stop 'an array of shifts'
    if (any(cshift(words, back) // cshift(words // '!', 1) /= ['efcd!', 'abef!', 'cdab!'])) error stop 'strings'
    records = cshift([record([1]), record([2, 3])], back)
    if (any(records(1)%items /= [2, 3]) .or. size(cshift(b(:n - 3, 1), back)) /= 0) error stop 'records'
    b(:2, :2) = cshift(records(n - 1)%fixed, 1, 2)
    if (any(b(:2, 1) /= [3, 4])) error stop 'a component'
    associate (fixed => records(n - 1)%fixed)
      b(:2, :2) = eoshift(fixed, back)
    end associate
    if (any(b(:2, 2) /= [0, 3])) error stop 'eoshift'
  end subroutine
end
