! A DO in `kernels` with a branch in it is still shared out.
! RUN: acckiln-flang --offload-arch=emu -Minfo -c %s -o %t.o 2>&1 | FileCheck %s
subroutine branches_in_kernels(a, b)
  integer :: a(900, 900), b(900)
  !$acc kernels
  ! CHECK: branches_in_kernels.f90:[[@LINE+1]]:3: remark: loop over 'j': gang
  do j = 1, 900
    do i = 1, 900
      if (a(i, j) == 2) exit
    end do
    b(j) = i
  end do
  !$acc end kernels
end subroutine
