! Each atomic that takes the lock loads and stores its variable while it holds that, in a routine too.
! RUN: flang-22 -fc1 -fopenacc -emit-hlfir -module-dir "$(dirname %t)" %s -o %t.mlir
! RUN: acckiln-opt --emit=kernels %t.mlir | acckiln-kernels --target=compute_90 -o %t.ptx
! RUN: FileCheck %s < %t.ptx
! CHECK: .entry
! CHECK: atom.acquire
! CHECK: ld.global{{.*}}+8]
! CHECK-NOT: st.release
! CHECK: st.global{{.*}}+8]
! CHECK: st.release
! CHECK: atom.acquire
! CHECK-NOT: st.release
! CHECK: ld.global{{.*}}+8]
! CHECK-NOT: st.release
! CHECK: st.global{{.*}}+8]
! CHECK: st.release
! CHECK: .func
module locked
  implicit none
contains
  subroutine add(z, x)
    !$acc routine seq
    complex(8), intent(inout) :: z
    complex(8), value :: x
    !$acc atomic update
    z = z + x
  end subroutine

  subroutine twice(n, z)
    integer, value :: n
    complex(8), intent(inout) :: z
    integer :: i
    !$acc parallel loop copy(z)
    do i = 1, n
      call add(z, cmplx(i, 1, 8))
      call add(z, cmplx(2, i, 8))
    end do
  end subroutine
end module
