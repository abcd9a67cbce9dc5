! After the device preset, host fallback still links with routines of other files.
! RUN: mkdir %t && cd %t
! RUN: for part in LIBRARY MAIN; do flang-22 -fc1 -cpp -D$part -fopenacc -emit-hlfir %s -o $part.mlir; done
! RUN: acckiln-opt --pipeline=device LIBRARY.mlir | FileCheck %s --check-prefix=LIBRARY
! RUN: acckiln-opt --pipeline=device MAIN.mlir | FileCheck %s --check-prefix=MAIN
! RUN: for part in LIBRARY MAIN; do acckiln-opt --pipeline=device,host-fallback $part.mlir -o host.mlir; flang-22 -fc1 -emit-obj -mrelocation-model pic host.mlir -o $part.o; done
! RUN: flang-22 LIBRARY.o MAIN.o -o program && ./program | grep -qx ' *PASS'

! LIBRARY: func.func private @_QMlibraryPadd_one(
! LIBRARY: func.func @_QMlibraryPadd_one_acc_vector(
! MAIN: fir.call @_QMlibraryPadd_one_acc_vector(
! MAIN: fir.call @_QPbare_acc_seq(
! MAIN: fir.call @written_in_cuda(
! MAIN: fir.call @bare_(
#ifdef LIBRARY
module library
contains
  subroutine add_one(a)
    !$acc routine vector nohost
    integer :: a(4)
    !$acc loop vector
    do i = 1, 4
      a(i) = a(i) + 1
    end do
  end subroutine
  subroutine negate(a)
    !$acc routine seq bind("written_in_cuda")
    integer :: a(4)
    a(1) = -a(1)
  end subroutine
  subroutine wrapper(a)
    !$acc routine seq bind("bare_")
    integer :: a(4)
    call bare(a)
  end subroutine
end module
subroutine bare(a)
  integer :: a(4)
  a(2) = 10 * a(2)
end subroutine
#else
use library
integer :: a(4) = [1, 2, 3, 4]
!$acc parallel num_gangs(1)
call add_one(a)
call bare(a)
call negate(a)
call wrapper(a)
!$acc end parallel
if (all(a == [-2, 300, 4, 5])) print *, 'PASS'
end
#endif
