! A scalar of another file's module is firstprivate in `parallel` and `serial` if the module has no
! `declare` for it, and is the device's own if it has.
program main
  use plain
  use declared
  implicit none
  integer :: a(400), i
  real :: u(50)
  in_common = 3
  !$acc parallel num_gangs(8) copyout(a)
  shift = shift + 1
  in_common = in_common + 1
  bound = bound + 1
  !$acc loop gang
  do i = 1, n
    a(i) = shift + in_common + bound
  end do
  !$acc end parallel
  if (any(a /= 13) .or. shift /= 5 .or. in_common /= 3 .or. bound /= 2) error stop 'firstprivate'

  call choose_dt()
  !$acc parallel loop copyout(u) async(1)
  do i = 1, 50
    u(i) = dt + member
  end do
  !$acc wait
  if (any(u /= 6.25)) error stop 'declared'

  !$acc serial copyout(u)
  u(1) = dt
  call double_dt()
  u(2) = dt
  !$acc end serial
  if (u(1) /= 0.25 .or. u(2) /= 0.5) error stop 'changed by a routine'

  !$acc parallel num_gangs(8) copyout(a) if(n > 0)
  other = other + 1
  !$acc loop gang vector
  do i = 1, n
    t1 = i
    t2 = t1 + other
    t3 = t2 + t1
    t4 = t3 + shift
    a(i) = t4
    if (i == 7) flag = 1
    !$acc atomic
    hits = hits + 1
  end do
  !$acc end parallel
  !$acc update self(hits, flag)
  if (any(a /= [(2 * i + 7, i = 1, n)]) .or. other /= 1) error stop 'both kinds'
  if (hits /= 400 .or. flag /= 1) error stop 'declared and written'

  ! More scalars than get versions of their own, of both kinds.
  t1 = 1
  t2 = 2
  t3 = 3
  !$acc parallel num_gangs(8) copyout(a)
  t1 = 2 * t1
  t2 = t2 + t1 - 1
  t3 = max(t3 + 1, t2)
  !$acc loop gang
  do i = 1, n
    a(i) = t1 + t2 + t3
    if (i == 7) flag = flag + 1
  end do
  !$acc end parallel
  !$acc update self(flag)
  if (any(a /= 9) .or. t1 + t2 + t3 /= 6 .or. flag /= 2) error stop 'many of both kinds'

  !$acc data copy(linked, other)
  !$acc serial
  linked = linked + 1
  other = 8
  !$acc end serial
  !$acc end data
  call bump_last
  !$acc update self(last)
  if (linked /= 5 .or. other /= 8 .or. last /= 5) error stop 'clause'

  ! Being present is not being declared, and a queue gets the value of the moment.
  !$acc enter data copyin(shift)
  a = 0
  !$acc data copy(a)
  do shift = 1, 10
    !$acc parallel loop async(2)
    do i = 1, n
      a(i) = a(i) + shift
    end do
  end do
  !$acc wait
  !$acc end data
  !$acc exit data delete(shift)
  if (any(a /= 55)) error stop 'present but not declared'

  !$acc parallel loop reduction(+:other)
  do i = 1, 10
    other = other + i
  end do
  !$acc kernels
  other = other + 1
  !$acc end kernels
  if (other /= 64) error stop 'reduction and kernels'
  print '(a)', 'PASS'
contains
  subroutine bump_last
    !$acc serial
    last = last + shift
    !$acc end serial
  end subroutine
end program
