! flang refuses each of these, or stops at it. The programs in tests/cases run their like.
! RUN: mkdir %t && cd %t && for n in $(seq 28); do flang-22 -fc1 -cpp -fopenacc -emit-hlfir -DFAULT=$n %s -o /dev/null 2>%t.log || true; grep -qi "error\|stack dump" %t.log || { echo "flang takes $n" && exit 1; }; done
! RUN: cd %t && flang-22 -fc1 -cpp -fopenacc -emit-hlfir %s -o /dev/null
module refused
  integer :: of_module(9)
end module
subroutine refusals(a, n, word, p, spare, any)
  use refused
  type bag
    integer :: count
    integer, allocatable :: items(:)
  end type
  integer, parameter :: nine = 9
  integer :: a(9), n, i, z
  character(*) :: word
  character(4) :: fixed
  logical :: flags(2)
  integer, pointer :: p, many(:)
  complex, allocatable :: c
  integer, optional :: spare(n)
  class(*) :: any
  type(bag) :: b
  common /sea/ z
#define LOOP do i = 1, nine; a(i) = i; end do
#if FAULT == 1
  !$acc kernels
  do i = 1, 9
    if (a(i) > 0) exit
  end do
  !$acc end kernels
#elif FAULT == 2
  !$acc serial
  do p = 1, 9
  end do
  !$acc end serial
#elif FAULT == 3
  !$acc serial loop private(fixed)
  LOOP
#elif FAULT == 4
  !$acc serial loop private(b)
  LOOP
#elif FAULT == 5
  !$acc enter data copyin(word)
#elif FAULT == 6
  !$acc serial loop reduction(+:b%count)
  LOOP
#elif FAULT == 7
  !$acc serial copy(b%count)
  !$acc loop private(b%count)
  LOOP
  !$acc end serial
#elif FAULT == 8
  !$acc serial loop private(spare)
  LOOP
#elif FAULT == 9
  select type (any)
  type is (bag)
    !$acc serial loop copy(any)
    LOOP
  end select
#elif FAULT == 10
  !$acc exit data delete(/sea/)
#elif FAULT == 11
  !$acc update self(a(1:9:2))
#elif FAULT == 12
  !$acc serial loop default(none) copy(a)
  LOOP
#elif FAULT == 13
  !$acc serial loop
  LOOP
  entry second(a)
#elif FAULT == 14
  !$acc atomic
  z = z + i + 1
#elif FAULT == 15
  !$acc data copy(a)
  if (n > 0) return
  !$acc end data
#elif FAULT == 16
  !$acc data
  if (n > 0) stop
  !$acc end data
#elif FAULT == 17
  !$acc serial loop
  do concurrent (i = 1:9) local(z)
  end do
#elif FAULT == 18
  associate (same => many)
    !$acc serial loop copy(same)
    LOOP
  end associate
#elif FAULT == 19
  !$acc atomic write
  c = 3
#elif FAULT == 20
  !$acc declare create(fixed)
  n = 1
  entry second(a)
#elif FAULT == 21
  !$acc serial loop copyin(/sea/) copyout(/sea/)
  LOOP
#elif FAULT == 22
  !$acc data copy(a)
  do concurrent (i = 1:9) shared(of_module)
    of_module(i) = 1
  end do
  !$acc end data
#elif FAULT == 23
  !$acc serial
  !$acc loop seq
  do i = 1, 9
    if (a(i) > 0) goto 1
  end do
1 continue
  !$acc end serial
#elif FAULT == 24
  !$acc serial loop collapse(2)
  LOOP
#elif FAULT == 25
  !$acc declare copy(b%count)
#elif FAULT == 26
  !$acc kernels loop gang vector
  do z = 1, 9
    !$acc loop gang vector
    LOOP
  end do
#elif FAULT == 27
  !$acc serial loop reduction(.or.:flags)
  LOOP
#elif FAULT == 28
  !$acc serial loop
  do i = 1, 9
    !$acc cache(b%items(i))
  end do
#endif
end subroutine
