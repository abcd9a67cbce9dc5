! STOP and runtime errors print their message and fail the program. The kernels name no file or line.
! RUN: mkdir %t && cd %t && acckiln-flang -w --offload-arch=emu --offload-arch=sm_90 %s -o program
! RUN: export ACC_DEVICE_TYPE=not_host CUDA_VISIBLE_DEVICES= && ./program | grep PASS
! RUN: for case in 1 2 3 4 5 6; do ! ./program $(seq $case) || echo survived; done 2>&1 | FileCheck %s --implicit-check-not=survived
! RUN: kernels() { flang-22 -fc1 -fopenacc -emit-hlfir "$1" -o - | acckiln-opt --pipeline=device --emit=kernels; }
! RUN: { echo; echo; sed 's/^  ! more host code/  print *, [7, 8]/' %s; } > moved.f90 && cmp <(kernels %s) <(kernels moved.f90)

! CHECK: STOP in device code: code 3
! CHECK: ERROR STOP in device code: negative pressure
! CHECK: Fortran runtime error in device code: DEALLOCATE of what is not allocated
! CHECK: Fortran runtime error in device code: the device's heap is full
! CHECK: error in device code: 'mapped' is not allocated with the size
! CHECK: error in device code: 'text' is not allocated with the size
program stops
  implicit none
  integer :: choice
  real :: x
  integer, allocatable :: mapped(:)
  character(:), allocatable :: text
  ! more host code
  choice = command_argument_count()
  x = 2.5
  mapped = [1, 2]
  text = 'ab'
  !$acc serial copy(x)
  x = mod(x, 2.0) + sum([1, 2, 3]*choice)
  if (choice == 1) stop 3
  if (choice == 2) error stop 'negative pressure'
  ! The host's allocatables cannot take another size.
  mapped = spread(3, 1, merge(3, 2, choice == 5))
  text = repeat('c', merge(3, 2, choice == 6))
  block
    real, pointer :: values(:)
    real :: work(merge(2_8**50, 1_8, choice == 4 .and. x > 0))
    nullify (values)
    if (choice == 3) deallocate (values)
    work = x
    x = work(1 + choice**3)
  end block
  !$acc end serial
  if (x == 0.5 .and. all(mapped == 3) .and. text == 'cc') print *, 'PASS'
end program
