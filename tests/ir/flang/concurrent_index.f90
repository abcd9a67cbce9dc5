! flang gives a DO CONCURRENT with one index the same IR as a plain DO, whose variable outlasts it.
! RUN: flang-22 -fc1 -cpp '-DHEADER=concurrent (i = 1:9)' -fopenacc -emit-hlfir %s -o %t.concurrent
! RUN: flang-22 -fc1 -cpp '-DHEADER=i = 1, 9' -fopenacc -emit-hlfir %s -o - | diff - %t.concurrent
subroutine concurrent_index(a, i)
  integer :: a(9), i
  !$acc kernels copy(i)
  do HEADER
    a(i) = i
  end do
  !$acc end kernels
end subroutine
