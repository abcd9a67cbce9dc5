! flang drops the statements after the inner loop of a `collapse` or a `tile`.
! RUN: flang-22 -fc1 -cpp '-DCLAUSE=collapse(2)' -fopenacc -emit-hlfir %s -o - | FileCheck %s
! RUN: flang-22 -fc1 -cpp '-DCLAUSE=tile(2,2)' -fopenacc -emit-hlfir %s -o - | FileCheck %s
! CHECK: arith.constant 111
! CHECK-NOT: arith.constant 222
! RUN: acckiln-flang -cpp '-DCLAUSE=collapse(2)' -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=COLLAPSE
! RUN: not acckiln-flang -cpp '-DCLAUSE=tile(2,2)' -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=TILE

! The repaired source keeps its lines.
! RUN: not acckiln-flang -cpp '-DCLAUSE=collapse(2)' -DMISTAKE -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=LINE
subroutine loose_nests(a, b)
  implicit none
  integer :: a(9, 9), b(9), i, j
  ! COLLAPSE: loose_nests.f90:[[@LINE+2]]:9: warning: the collapsed loops are not tightly nested
  ! TILE: loose_nests.f90:[[@LINE+1]]:9: error: the loops of a tile clause must be tightly nested
  !$acc parallel loop CLAUSE copyout(a) copyout(b) num_gangs(3) num_workers(2) vector_length(32)
  do i = 1, 9
    do j = 1, 9
      a(j, i) = 111
    end do
    b(i) = 222
  end do
#ifdef MISTAKE
  ! LINE: loose_nests.f90:[[@LINE+1]]:{{.*}}undeclared
  undeclared = 1
#endif
end subroutine
