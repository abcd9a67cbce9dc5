! The scalars that pass between the launches of a construct belong to one run of it, in one thread.
! flags: -fopenmp
program main
  implicit none
  integer :: a(500, 8), b(500), total(8), c, i, j, rep
  real(8) :: x

  a = 0
  !$acc data copy(a) create(b)
  do j = 1, 20
    c = j
    !$acc parallel async(1) firstprivate(c)
    c = 2 * c
    !$acc loop
    do i = 1, 500
      a(i, 1) = a(i, 1) + c
    end do
    !$acc loop
    do i = 1, 500
      b(i) = a(i, 1)
    end do
    !$acc end parallel
    x = j
    !$acc parallel async(1)
    !$acc loop
    do i = 1, 500
      a(i, 2) = a(i, 2) + nint(x)
    end do
    x = x + a(1, 2) - a(2, 2) + 1
    !$acc loop
    do i = 1, 500
      a(i, 3) = a(i, 3) + nint(x)
    end do
    !$acc end parallel
  end do
  !$acc wait(1)
  !$acc end data
  if (any(a(:, 1) /= 420) .or. any(a(:, 2) /= 210) .or. any(a(:, 3) /= 230)) error stop 'async'

  a = spread([(j, j = 1, 8)], 1, 500)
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

  !$omp parallel num_threads(4)
  !$omp single
  do j = 1, 8
    !$omp task firstprivate(j) private(rep, i)
    do rep = 1, 10
      !$acc kernels present(a, total)
      if (mod(a(1, j), 2) == 0) then
        do i = 1, 500
          a(i, j) = a(i, j) + 2
        end do
      end if
      !$acc end kernels
    end do
    !$omp end task
  end do
  !$omp end single
  !$omp end parallel
  !$acc update self(a)
  !$acc end data
  if (any(total /= [(10000 * j, j = 1, 8)])) error stop 'threads'
  if (any(a(500, :) /= [1, 22, 3, 24, 5, 26, 7, 28])) error stop 'tasks'
  print '(a)', 'PASS'
end program
