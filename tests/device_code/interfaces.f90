! Device code calls libm through bind(c), with or without a routine directive, and acc_on_device.
! RUN: mkdir %t && cd %t && acckiln-flang --offload-arch=emu --offload-arch=sm_90 %s -o program
! RUN: ACC_DEVICE_TYPE=not_host CUDA_VISIBLE_DEVICES= ./program | grep PASS
program interfaces
  use openacc
  implicit none
  interface
    real(8) function cube_root(x) bind(c, name='cbrt')
      !$acc routine seq
      real(8), value :: x
    end function
    real function expm1f(x) bind(c)
      real, value :: x
    end function
  end interface
  real(8) :: x
  logical :: on_host, off_host
  x = 27
  !$acc serial copy(x) copyout(on_host, off_host)
  x = cube_root(x) + expm1f(real(x - 27))
  on_host = acc_on_device(acc_device_host)
  off_host = acc_on_device(acc_device_not_host)
  !$acc end serial
  if (abs(x - 3) > 1d-14 .or. on_host .or. .not. off_host) error stop 'FAIL'
  print '(a)', 'PASS'
end program
