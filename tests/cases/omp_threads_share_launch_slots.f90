! Each OpenMP thread has its own value between the launches of a kernels construct.
! devices: host emu
! flags: -fopenmp
program main
  implicit none
  integer :: a(500, 8), total(8), j, rep
  do j = 1, 8
    a(:, j) = j
  end do
  total = 0
  !$acc data copyin(a) copy(total)
  !$omp parallel do num_threads(4) private(rep)
  do j = 1, 8
    do rep = 1, 20
      !$acc kernels present(a, total)
      total(j) = total(j) + sum(a(:, j))
      !$acc end kernels
    end do
  end do
  !$acc end data
  if (any(total /= [(10000 * j, j = 1, 8)])) then
    print *, 'expected 10000 20000 ... 80000, got', total
    error stop
  end if
  print '(a)', 'PASS'
end program
