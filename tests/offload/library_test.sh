# Routines and globals in a static library, used by kernels in other files and by several threads.
. "$(dirname "$0")/../driver/common.sh"

cat >tables.f90 <<'END'
module tables
  integer, parameter :: offsets(2) = [100, 200]
  integer :: undeclared
  integer, allocatable :: squares(:)
  !$acc declare create(squares)
end module
END
cat >lookup.f90 <<'END'
module lookup
  use tables
contains
  integer function entry(i)
    !$acc routine seq
    entry = squares(i) + offsets(1 + mod(i, 2)) + undeclared
  end function
end module
END
cat >bound.f90 <<'END'
integer function on_device(i)
  !$acc routine seq nohost
  on_device = -i
end function
END
cat >main.f90 <<'END'
use lookup
interface
  integer function on_device(i)
    !$acc routine seq
  end function
end interface
integer :: results(4, 8), shared(4), round
do round = 1, 2
  allocate(squares(4 * round))
  squares(1:4) = [1, 4, 9, 16] * round
  !$acc update device(squares)
  undeclared = round
  !$acc parallel loop copyout(shared)
  do i = 1, 4
    shared(i) = entry(i) + on_device(i)
  end do
  if (any(shared /= [1, 4, 9, 16] * round + [199, 98, 197, 96] + round)) stop 1
  deallocate(squares)
end do

results = 0
!$omp parallel do num_threads(4)
do j = 1, 8
  do k = 1, 50
    !$acc data copyin(shared)
    !$acc parallel loop copy(results(:, j)) async(j)
    do i = 1, 4
      results(i, j) = results(i, j) + shared(i)
    end do
    !$acc wait(j)
    !$acc end data
  end do
end do
if (any(results /= 50 * spread(shared, 2, 8))) stop 2
print *, 'PASS'
end
END
is_silent acckiln-flang --offload-arch=emu -c tables.f90 lookup.f90 bound.f90
ar rcs libparts.a tables.o lookup.o bound.o
succeeds acckiln-flang --offload-arch=emu -O2 -fopenmp -c main.f90
is_silent acckiln-flang -fopenmp main.o -L. -lparts
passes env ACC_DEVICE_TYPE=not_host ./a.out
passes env ACC_DEVICE_TYPE=host ./a.out

# A routine that has no device code is missed when the program is linked.
is_silent acckiln-flang -c bound.f90
fails acckiln-flang --offload-arch=emu -fopenmp main.o tables.o lookup.o bound.o
says 'undefined.*acc_routine:.*on_device'

# Parallel routines that call each other across files each keep their own locals.
for pair in ping:pong pong:ping; do
    cat >"${pair%:*}.f90" <<END
recursive subroutine ${pair%:*}(x, depth)
  !\$acc routine vector
  integer :: x(40), depth, saved(40)
  interface
    recursive subroutine ${pair#*:}(x, depth)
      !\$acc routine vector
      integer :: x(40), depth
    end subroutine
  end interface
  !\$acc loop vector
  do i = 1, 40
    saved(i) = depth
  end do
  if (depth > 1) call ${pair#*:}(x, depth - 1)
  !\$acc loop vector
  do i = 1, 40
    x(i) = x(i) + saved(41 - i)
  end do
end
END
done
cat >rally.f90 <<'END'
interface
  recursive subroutine ping(x, depth)
    !$acc routine vector
    integer :: x(40), depth
  end subroutine
end interface
integer :: x(40) = 0
!$acc parallel copy(x) num_gangs(1)
call ping(x, 4)
!$acc end parallel
if (any(x /= 10)) stop 1
print *, 'PASS'
end
END
is_silent acckiln-flang --offload-arch=emu ping.f90 pong.f90 rally.f90
passes env ACC_DEVICE_TYPE=not_host ./a.out
