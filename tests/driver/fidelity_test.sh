# What must survive the trip through text.
. "$(dirname "$0")/common.sh"

# A directive that leaves no code must leave the object as flang alone makes it.
cat >exact.f90 <<'END'
subroutine exact(x, z)
  integer, parameter :: ep = selected_real_kind(18)
  real(ep), save :: table(2, 2) = reshape([1.1_ep, -0.0_ep, huge(1.0_ep), -tiny(1.0_ep)], [2, 2])
  real(ep), save :: same(3) = 0.1_ep
  complex(ep), save :: pairs(2) = [(1.1_ep, -2.3_ep), (1e-4000_ep, 1e4000_ep)]
  real(ep) :: x
  complex(ep) :: z
  type link
    type(link), pointer :: next => null()
    procedure(real), pointer, nopass :: weight => null()
    real, allocatable :: values(:, :)
  end type link
  type(link) :: chain(2)
  !$acc routine seq
  call keep(chain, '\" !fir.type<' // repeat('not_a_type', 20) // '>')
  x = x * 3.3_ep + epsilon(x) + 1.1
  z = z / (0.7_ep, -0.9_ep)
  call consume(table, same, pairs, '1.1 : f80 "dense<1.1> : tensor<1xf80>')
  write (*, *) x
end subroutine exact
END
for options in -O0 '-O2 -ffast-math -fPIC'; do
    is_silent flang-22 $options -S exact.f90 -o direct.s
    is_silent acckiln-flang $options -S exact.f90 -o staged.s
    diff direct.s staged.s || fail "the code differs with $options"
done

cat >mixed.f90 <<'END'
program mixed
  use omp_lib
  use openacc
  implicit none
  integer :: a(10, 4), i, j, total
  total = 0
  !$omp parallel do num_threads(4) schedule(static, 1) private(i) reduction(+:total)
  do j = 1, 4
    call acc_set_default_async(j)
    call fill(a(:, j), omp_get_thread_num())
    total = total + sum(a(:, j))
  end do
  if (total == 60 .and. acc_get_default_async() == 1) print *, 'PASS'
contains
  subroutine fill(column, value)
    integer :: column(10), value, k
    !$acc parallel loop copyout(column)
    do k = 1, 10
      column(k) = value
    end do
  end subroutine fill
end program mixed
END
succeeds acckiln-flang -fopenmp -O1 mixed.f90 -Wl,-rpath,"$(flang-22 -print-resource-dir)/../.."
passes ./a.out
