! An atomic is atomic among OpenMP threads.
! flags: -fopenmp
program main
  implicit none
  integer, parameter :: n = 400000
  integer :: bins(0:3), j
  bins = 0
  !$acc data copy(bins)
  !$omp parallel do num_threads(4)
  do j = 1, 8
    call histogram(bins, n)
  end do
  !$acc end data
  if (sum(bins) /= 8 * n) then
    print *, 'expected', 8 * n, 'got', sum(bins)
    error stop
  end if
  print '(a)', 'PASS'
contains
  subroutine histogram(bins, n)
    integer :: bins(0:3), n, i
    !$acc parallel loop present(bins)
    do i = 1, n
      !$acc atomic update
      bins(mod(i, 4)) = bins(mod(i, 4)) + 1
    end do
  end subroutine
end program
