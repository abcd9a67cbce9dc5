! Constants wider than a double keep their digits on the way through text.
! NO-ORACLE: LLVM reads these constants through a double.
! NO-DEVICE: GPUs have no reals of kind 10.
program wide_constants
  implicit none
  integer, parameter :: wide = selected_real_kind(18)
  real(wide) :: third(2), large
  !$acc serial copyout(third, large)
  third = [1.0_wide/3, 0.1_wide]
  large = 1e400_wide
  !$acc end serial
  if (abs(3*third(1) - 1) > epsilon(large) .or. abs(10*third(2) - 1) > epsilon(large)) error stop 'FAIL'
  if (abs(large/1d200/1d200 - 1) > 1d-12) error stop 'FAIL'
  print *, 'PASS'
end program
