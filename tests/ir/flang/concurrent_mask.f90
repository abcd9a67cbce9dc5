! flang drops the mask of a DO CONCURRENT that it makes an acc.loop of.
! RUN: flang-22 -fc1 -fopenacc -emit-hlfir %s -o - | not grep 777
! RUN: acckiln-flang -fc1 -emit-hlfir -o - - < %s | grep 777
subroutine concurrent_mask(a)
  integer :: a(9), i
  !$acc parallel loop
  do concurrent (i = 1:9, a(i) /= 777)
    a(i) = i
  end do
end subroutine
