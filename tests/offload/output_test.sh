# What device code prints is what the host would print: whole lines, in order with the host's own.
. "$(dirname "$0")/../driver/common.sh"

cat >report.f90 <<'END'
subroutine report(i)
  !$acc routine seq
  write (*, *) 'from another file', i
end
END
cat >output.f90 <<'END'
program output
  implicit none
  !$acc routine(report) seq
  integer :: i, j, a(3, 4), own(2)
  real(8) :: x(5) = [1d0, -2.5d-300, 1d0/3, 1d17, 0d0]
  logical :: flags(2) = [.true., .false.]
  character(6) :: words(2) = ['one', 'two'], how
  complex :: z = (1.5, -2)
  a = reshape([(i, i = 1, 12)], [3, 4])
  print *, 'host first'
  !$acc serial
  print *, 'kinds', 1_1, 2_2, 3, -4_8, 5_16, 0.1, x(3), z, cmplx(z, kind=8), flags(1), 'a', 'b'
  write (*, *) a, x, flags, words, trim(words(1))//'!', a(2, ::2) + 1, (a(1, j), j = 1, 2)
  print *
  print '(a, i4, es12.3)', 'formatted', a(1, 2), x(2)
  write (6, '(3i3)', advance='no') a(:, 1)
  write (6, 10) z
10 format (2f6.2)
  flush (6)
  call report(1)
  !$acc end serial
  print *, 'host between'
  !$acc parallel num_gangs(1) vector_length(32) private(own) async(1)
  !$acc loop vector
  do i = 1, 2
    own(i) = 10*i
  end do
  print *, 'once for the gang', own
  !$acc end parallel
  !$acc wait
  !$acc kernels
  do i = 1, 3
    print *, 'in order', i
  end do
  !$acc end kernels
  print *, 'host last'
  call get_command_argument(1, how)
  if (how == 'many') then
    !$acc parallel loop gang
    do j = 1, 4
      print *, 'line', j, 0, 'of', j, 0
      !$acc loop vector
      do i = 1, 50
        print *, 'line', j, i, 'of', j, i
      end do
    end do
  else if (how == 'stop') then
    !$acc serial
    print *, 'last words', a(1, 1)
    if (a(1, 1) == 1) error stop
    !$acc end serial
  else if (how == 'flood') then
    !$acc serial
    do i = 1, 200000
      print '(i0)', i
    end do
    !$acc end serial
  end if
end
END
is_silent flang-22 output.f90 report.f90 -o plain
./plain >expected
./plain many | sort >expected_many
for level in -O0 -O2; do
    is_silent acckiln-flang $level --offload-arch=emu output.f90 report.f90 -o offloaded
    ./offloaded | diff expected - || fail "the text differs at $level"
    ACCKILN_EMU_INTERLEAVE=1 ./offloaded many | sort | diff expected_many - || fail "lines are mixed"
done
fails ./offloaded stop
says '^ last words 1$'
./offloaded flood >/dev/null 2>out
says 'warning: [0-9]+ output statements of device code are lost'

printf '!$acc serial\n!$acc end serial\nend\n' >empty.f90
needs_ptxas
is_silent acckiln-flang -O2 --offload-arch=sm_90 output.f90 report.f90
