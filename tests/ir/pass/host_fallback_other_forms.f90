! Variables as flang shows them without HLFIR, under OpenMP, and from a module in another file.
! RUN: mkdir %t && flang-22 -fc1 -cpp -DMODULE -fopenacc -module-dir %t -emit-hlfir %s -o %t/in.mlir
! RUN: acckiln-opt --pipeline=host-fallback %t/in.mlir -o %t/module.mlir
! RUN: flang-22 -fc1 -emit-obj -mrelocation-model pic %t/module.mlir -o %t/module.o
! RUN: flang-22 -fc1 -cpp -fopenacc -I %t -emit-fir %s -o - | acckiln-opt --pipeline=host-fallback -o %t/main.mlir
! RUN: flang-22 -fc1 -emit-obj -mrelocation-model pic %t/main.mlir -o %t/main.o
! RUN: flang-22 %t/main.o %t/module.o -o %t/fir && %t/fir | grep PASS
! RUN: acckiln-flang -cpp -fopenmp -I %t %s %t/module.o -o %t/openmp -Wl,-rpath,"$(flang-22 -print-resource-dir)/../.."
! RUN: %t/openmp | grep PASS
#ifdef MODULE
module state
  integer :: steps = 0
  !$acc declare copyin(steps)
end module
#else
program other_forms
  use state
  implicit none
  type record
    integer :: values(3)
  end type
  type(record) :: x = record(1)
  integer :: a(4) = 1, work(3), i, k, total

  !$acc serial
  steps = steps + 1
  !$acc end serial
  !$acc update self(steps)
  if (steps /= 1) error stop 'FAIL declared'

  call sections(a)
  if (any(a /= 1) .or. any(x%values /= 1)) error stop 'FAIL sections'

  total = 0
  !$omp parallel do num_threads(2) private(work) reduction(+:total)
  do k = 1, 4
    !$acc parallel loop private(work) reduction(+:total)
    do i = 1, 10
      work = k
      total = total + sum(work)
    end do
  end do
  if (total /= 300) error stop 'FAIL threads'
  print *, 'PASS'
contains
  subroutine sections(z, absent)
    integer :: z(*), j
    integer, optional :: absent(:)
    !$acc parallel loop private(z(1:2), x%values(1:2), absent)
    do j = 1, 2
      z(j) = 5
      x%values(j) = 5
      if (present(absent)) absent = 5
    end do
  end subroutine
end program
#endif
