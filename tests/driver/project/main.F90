#include "size.h"
#if _OPENACC != 202211
#error _OPENACC is not defined as OpenACC 3.3 says
#endif
program main
  use kernels
  use openacc
  implicit none
  logical, external :: onhost
  real(wp) :: x(SIZE) = 1, y(SIZE) = 2
  call acc_copyin(x)
  call axpy(3.0_wp, x, y)
  if (any(y /= 5) .or. .not. onhost()) error stop 'FAIL'
  print '(a)', 'PASS'
end program main
