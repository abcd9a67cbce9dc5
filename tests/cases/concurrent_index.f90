! The index of a DO CONCURRENT is not the variable of the same name, which a plain DO sets.
program main
  implicit none
  integer :: a(20), i, j
  i = 7
  j = 7
  !$acc kernels copy(i, j) copyout(a)
  do concurrent (i = 1:20)
    a(i) = i
  end do
  a(1) = i
  do j = 2, 3
    a(j) = -j
  end do
  !$acc end kernels
  if (i /= 7 .or. j /= 4 .or. any(a(:4) /= [7, -2, -3, 4])) error stop 'kernels'
  !$acc serial copy(i, a)
  !$acc loop seq
  do concurrent (i = 1:20:2)
    a(i) = 0
  end do
  a(2) = i
  !$acc end serial
  !$acc parallel num_gangs(1) copy(a)
  do concurrent (i = 3:4)
    a(i) = i
  end do
  a(5) = i
  !$acc end parallel
  if (i /= 7 .or. any(a(:5) /= [0, 7, 3, 4, 7])) error stop 'serial and parallel'
  print '(a)', 'PASS'
end program
