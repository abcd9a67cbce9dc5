! flang drops these masks, so the loops must not compile.
! RUN: not acckiln-flang -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=error:
! RUN: mkdir %t.café && sed 's/$/\r/' %s > %t.café/a.f90 && not acckiln-flang -c %t.café/a.f90 -o %t.o 2>&1 | grep -c 'café/a.f90:.*the mask' | grep -x 2
subroutine masks(a, name)
  integer :: a(10, 2), i, j, concurrent(2)
  character :: name
  !$acc parallel
  ! CHECK: lost_masks.f90:[[@LINE+1]]:3: error: flang cannot compile the mask
  do concurrent (i = 1:10, j = 1:2, & ! only some: (
                 all(a(i, 1:2) > 0) .or. name == ':')
    a(i, j) = 1
  end do
  do concurrent (i = max(1, a(1, 1)):10)
    a(i, 1) = 2
  end do
  do i = 1, concurrent(1)
    a(i, 1) = 3
  end do
  !$acc end parallel
  ! CHECK: lost_masks.f90:[[@LINE+4]]:3: error: flang cannot compile the mask
  !$acc kernels loop &
  !$acc independent

  named: DO CONCURRENT (i = 1:10, i > 8)
    a(i, 1) = 4
  end do named
  do concurrent (i = 1:10, i < 2)
    a(i, 1) = 5
  end do
end subroutine
