! The runtime sees what the set directive chose.
program set_default_async
  use openacc
  implicit none
  integer(8) :: queue
  queue = 3
  !$acc set default_async(queue)
  !$acc set default_async(5) if(queue > 3)
  if (acc_get_default_async() /= 3) error stop 'FAIL'
  print *, 'PASS'
end program
