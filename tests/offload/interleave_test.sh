# With ACCKILN_EMU_INTERLEAVE, a missing atomic loses updates, and a thread may wait for another.
. "$(dirname "$0")/../driver/common.sh"

cat >atomic.f90 <<'END'
program counts
  integer :: lanes(1), gangs(1), large(1), i, j, scratch(4000)
  complex(8) :: locked(1)
  lanes = 0; gangs = 0; large = 0; locked = 0
  !$acc parallel loop vector num_gangs(1)
  do i = 1, 100
    !$acc atomic
    lanes(1) = lanes(1) + 1
  end do
  !$acc parallel loop gang num_gangs(100) vector_length(1)
  do i = 1, 100
    !$acc atomic
    gangs(1) = gangs(1) + 1
  end do
  ! Each gang must keep its own shared memory, though it is too large to swap at every access.
  !$acc parallel loop gang num_gangs(10) private(scratch)
  do i = 1, 10
    !$acc loop vector
    do j = 1, 4000
      scratch(j) = i
    end do
    !$acc loop vector
    do j = 1, 10
      !$acc atomic
      large(1) = large(1) + (1 + scratch(4000 - j) - i)
    end do
  end do
  !$acc parallel loop
  do i = 1, 100
    !$acc atomic
    locked(1) = locked(1) + 1
  end do
  print '(4l1)', lanes == 100, gangs == 100, large == 100, locked == 100
end
END
sed '/acc atomic/d' atomic.f90 >racy.f90
acckiln-flang -w --offload-arch=emu racy.f90 -o racy
acckiln-flang -w --offload-arch=emu atomic.f90 -o atomic
[ "$(./racy)" = TTTT ]
[ "$(ACCKILN_EMU_INTERLEAVE=0 ./racy)" = TTTT ]
[ "$(ACCKILN_EMU_INTERLEAVE=1 ./racy)" = FFFF ]
[ "$(ACCKILN_EMU_INTERLEAVE=1 ./atomic)" = TTTT ]

# Each of 8 gangs, and then each of 8 lanes, waits for its turn.
cat >turns.f90 <<'END'
program turns
  integer :: turn(1), i
  turn = 1
  !$acc parallel loop gang num_gangs(8) vector_length(1)
  do i = 1, 8
    call take(turn(1), i)
  end do
  !$acc parallel loop vector num_gangs(1)
  do i = 9, 16
    call take(turn(1), i)
  end do
  print '(i0)', turn
contains
  subroutine take(turn, mine)
    !$acc routine seq
    integer :: turn, mine, seen
    do
      !$acc atomic read
      seen = turn
      if (seen == mine) exit
    end do
    !$acc atomic write
    turn = mine + 1
  end subroutine
end
END
acckiln-flang -w --offload-arch=emu turns.f90 -o turns
[ "$(ACCKILN_EMU_INTERLEAVE=1 ./turns)" = 17 ]

# Without it gangs run one by one, which shows that each takes neighbouring iterations: a plane is
# one stretch of 16 turns, so its tickets lie together.
cat >stretches.f90 <<'END'
integer :: tickets(64, 32, 48), next
next = 0
!$acc parallel loop collapse(3) copy(next)
do k = 1, 48; do j = 1, 32; do i = 1, 64
  !$acc atomic capture
  next = next + 1
  tickets(i, j, k) = next
  !$acc end atomic
end do; end do; end do
print '(l1)', all([(maxval(tickets(:, :, k)) - minval(tickets(:, :, k)) < next/3, k = 1, 48)])
end
END
acckiln-flang -w --offload-arch=emu stretches.f90 -o stretches
[ "$(./stretches)" = T ]
