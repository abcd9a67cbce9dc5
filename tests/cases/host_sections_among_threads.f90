! A private section of a shared array is private to each OpenMP thread when regions run on the host.
! flags: -fopenmp
! devices: host
module sections
  use omp_lib
  implicit none
  integer, parameter :: threads = 4, rounds = 300, trips = 500
  type record
    integer :: v(8)
  end type
contains
  ! The last thread only reads the elements that are private to the others.
  logical function kept_apart(fixed, grown, shaped, me)
    integer :: fixed(-1:10), shaped(:), me, i, wrong
    real(8), allocatable :: grown(:, :)
    wrong = 0
    !$acc data present(fixed, grown, shaped)
    if (me == threads) then
      !$acc parallel loop reduction(+:wrong)
      do i = 1, trips
        if (any(fixed(-1:2) /= 7) .or. any(grown(:, 1) /= 7) .or. any(shaped(1:4) /= 7)) wrong = wrong + 1
      end do
    else
      !$acc parallel loop private(fixed(-1:2), grown(1:2, 1:1)) firstprivate(shaped(1:2), shaped(3:4)) &
      !$acc reduction(+:wrong)
      do i = 1, trips
        fixed(-1:2) = me
        grown(:, 1) = i
        shaped(1) = me
        shaped(4) = i
        call pause
        if (sum(fixed(:3)) /= 4 * me + 7 .or. any(grown(:, 1) /= i)) wrong = wrong + 1
        if (sum(shaped(1:4)) /= me + 14 + i) wrong = wrong + 1
        if (i == 1) then
          fixed(3 + me) = fixed(3 + me) + 1
          grown(1, 1 + me) = grown(1, 1 + me) + 1
          shaped(4 + me) = shaped(4 + me) + 1
        end if
      end do
    end if
    !$acc end data
    kept_apart = wrong == 0
  end function

  logical function taken_in_turns(x, counts, me)
    type(record) :: x
    integer :: counts(4), me, i, j, wrong
    wrong = 0
    !$acc parallel loop gang private(x%v(1:4)) present(counts) reduction(+:wrong)
    do i = 1, trips / 10
      x%v(1:4) = me
      !$acc loop vector private(counts(1:2)) reduction(+:wrong)
      do j = 1, 10
        counts(1) = j * me
        call pause
        if (x%v(2) /= me .or. counts(1) /= j * me) wrong = wrong + 1
        !$acc atomic
        counts(4) = counts(4) + 1
      end do
    end do
    taken_in_turns = wrong == 0
  end function

  subroutine pause
    if (omp_get_wtime() < 0) error stop
  end subroutine
end module

program main
  use sections
  implicit none
  integer :: fixed(-1:10) = 7, spread_out(16) = 7, counts(4) = 7, round, me
  real(8), allocatable :: grown(:, :)
  type(record) :: x
  logical :: right = .true.
  allocate (grown(2, 5), source=7d0)
  x%v = 7
  if (.not. kept_apart(fixed, grown, spread_out(::2), 1)) error stop 'one thread'
  !$omp parallel num_threads(threads) private(me) reduction(.and.:right)
  me = omp_get_thread_num() + 1
  do round = merge(2, 1, me == 1), rounds
    if (.not. kept_apart(fixed, grown, spread_out(::2), me)) right = .false.
  end do
  do round = 1, rounds
    if (.not. taken_in_turns(x, counts, me)) right = .false.
  end do
  !$omp end parallel
  if (.not. right) error stop 'private elements'
  if (any(fixed(:3) /= 7) .or. any(grown(:, 1) /= 7) .or. any(spread_out(:8) /= 7)) error stop 'originals'
  if (any(fixed(4:6) /= 7 + rounds) .or. any(grown(1, 2:4) /= 7 + rounds)) error stop 'shared elements'
  if (any(spread_out(9:13:2) /= 7 + rounds) .or. any(x%v /= 7)) error stop 'strides and components'
  if (any(counts /= [7, 7, 7, 7 + threads * rounds * trips])) error stop 'atomics'
  print '(a)', 'PASS'
end program
