! Another file's routine sees the undeclared globals of the moment of its launch, in any queue, and
! what it changes comes back.
program main
  use library
  integer :: x(20, 6), i, j
  table = [0, 0]
  !$acc enter data create(x)
  do j = 1, 6
    factor = j
    table = [(100*j, i = 0, j)]
    !$acc parallel loop async(merge(-2, mod(j, 2), j == 4))
    do i = 1, 20
      x(i, j) = scaled(i)
    end do
  end do
  !$acc parallel loop async(3)
  do i = 1, 20
    call count_call()
  end do
  !$acc wait
  !$acc exit data copyout(x)
  if (calls /= 20) error stop 1
  if (all(x == reshape([((i*j + 100*j, i = 1, 20), j = 1, 6)], [20, 6]))) print *, 'PASS'
end program
