! RUN: flang-22 -fc1 -fopenacc -emit-hlfir -w -mmlir --mlir-print-debuginfo %s -o %t.mlir
! RUN: acckiln-opt --pipeline=device,acc-schedule-loops %t.mlir -o /dev/null 2>&1 | FileCheck %s --implicit-check-not=warning:
! RUN: acckiln-flang --offload-arch=emu -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=warning:
! The host loses the sums too, but has no races.
! RUN: acckiln-flang -c %s -o %t.o 2>%t.host
! RUN: acckiln-flang --offload-arch=emu -c %s -o %t.o 2>&1 | grep 'is lost' | cmp - %t.host

subroutine lost_sums(a, n, total, most)
  integer :: n, a(n), total, most, unused, kept, i
  ! CHECK: schedule_warnings.f90:[[@LINE+1]]:{{[0-9]+}}: warning: this loop's result in 'total' is lost, {{.*}}; add reduction(+:total) to the construct
  !$acc parallel loop
  do i = 1, n
    total = total + a(i)
  end do
  !$acc serial
  ! CHECK: [[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} add reduction(max:most)
  do i = 1, n
    if (a(i) > most) most = a(i)
  end do
  !$acc end serial

  ! Nothing reads one of these sums, and the construct itself reads the other.
  unused = 0
  kept = 0
  !$acc parallel num_gangs(1)
  !$acc loop vector
  do i = 1, n
    unused = unused + 1
    kept = kept + a(i)
  end do
  a(1) = kept
  !$acc end parallel
  !$acc parallel loop firstprivate(total)
  do i = 1, n
    total = total + a(i)
  end do
end subroutine

subroutine mixed_precision(a, n, total)
  integer :: n, i
  real(8) :: a(n)
  real :: total
  ! CHECK: [[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} add reduction(+:total)
  !$acc parallel loop
  do i = 1, n
    total = total + a(i)
  end do
end subroutine

subroutine races(a, b, g, h, n, s)
  integer :: n, a(0:n + 1), b(n), g(n, n), h(n, n), s, i, j
  !$acc parallel copy(s)
  !$acc loop gang reduction(+:s)
  do i = 1, n
    a(i) = i
    s = s + i
  end do
  ! CHECK: [[@LINE+1]]:{{[0-9]+}}: warning: this loop races with an earlier one on 'a', {{.*}}; give each loop a 'parallel' construct of its own
  !$acc loop gang
  do i = 1, n
    b(i) = a(i - 1) + a(i + 1)
  end do
  ! CHECK: [[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} on 'b'
  !$acc loop gang
  do i = 1, n
    g(i, 1) = b(n + 1 - i)
  end do
  ! CHECK: [[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} on 's'
  !$acc loop gang
  do i = 1, n
    h(i, 1) = s
  end do
  !$acc end parallel

  !$acc parallel num_gangs(8)
  !$acc loop
  do j = 1, n
    g(:, j) = j
  end do
  ! CHECK: [[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} on 'g'
  !$acc loop
  do j = 1, n
    do i = 1, n
      h(i, j) = g(j, i)
    end do
  end do
  !$acc end parallel
end subroutine

subroutine no_races(a, b, g, n)
  integer :: n, a(2 * n), b(n), g(n, n), i, j
  !$acc parallel
  !$acc loop gang
  do j = 1, n
    a(j) = j
    g(:, j) = j
  end do
  ! The same iteration, and other elements.
  !$acc loop gang
  do j = 1, n
    b(j) = a(j) + a(n + j)
    do i = 2, n
      g(i, j) = g(i - 1, j)
    end do
  end do
  !$acc end parallel

  !$acc parallel
  !$acc loop gang
  do i = 1, n
    g(i, 1) = 0
    a(2 * i) = 0
  end do
  !$acc loop gang
  do i = 1, n
    g(1, i) = 0
    a(2 * i - 1) = 1
  end do
  !$acc end parallel

  !$acc parallel num_gangs(1)
  !$acc loop gang
  do i = 1, n
    a(i) = i
  end do
  !$acc loop gang
  do i = 1, n
    b(i) = a(i + 1)
  end do
  !$acc end parallel

  ! This one becomes two launches.
  !$acc parallel
  !$acc loop
  do i = 1, n
    a(i) = i
  end do
  !$acc loop
  do i = 1, n
    b(i) = a(i + 1)
  end do
  !$acc end parallel
end subroutine
