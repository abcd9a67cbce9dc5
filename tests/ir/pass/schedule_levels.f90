! RUN: flang-22 -fc1 -fopenacc -emit-hlfir -w %s -o %t.mlir
! RUN: acckiln-opt --acc-schedule-loops %t.mlir -o %t.out 2>&1 | grep -o 'remark: .*' >%t.remarks
! RUN: FileCheck %s --match-full-lines --implicit-check-not=remark <%t.remarks
! RUN: fir-opt-22 %t.out | FileCheck %s --check-prefix=IR --implicit-check-not='acc.kernels {{.*}}{' --implicit-check-not=auto_

subroutine coalescing(a, x, y, n)
  real :: a(n, n), x(n), y(n), s
  ! CHECK: remark: loop over 'j', 'i': gang, vector
  ! CHECK: remark: loop over 'j': collapsed with the loop around it
  !$acc parallel loop
  do i = 1, n
    !$acc loop
    do j = 1, n
      a(i, j) = 0
    end do
  end do
  ! CHECK: remark: loop over 'j': gang
  ! CHECK: remark: loop over 'i': vector; implicit reduction(+:s)
  !$acc parallel loop
  do j = 1, n
    s = 0
    do i = 1, n
      s = s + a(i, j)*x(i)
    end do
    y(j) = s
  end do
  ! CHECK: remark: loop over 'i': gang, vector
  ! CHECK: remark: loop over 'j': seq, because no level is left for it
  !$acc parallel loop
  do i = 1, n
    s = 0
    do j = 1, n
      s = s + a(i, j)
    end do
    y(i) = s
  end do
  ! CHECK: remark: loop over 'j': gang
  ! CHECK: remark: loop over 'i': vector
  ! CHECK: remark: loop over 'k': seq, because it has few trips
  !$acc kernels
  do j = 1, n
    do i = j, n
      do k = i, i + 1
        a(i, j) = a(i, j) + x(k)
      end do
    end do
  end do
  !$acc end kernels
end subroutine

subroutine named(a, n)
  real :: a(n, n), row(8)
  interface
    subroutine lanes(column)
      !$acc routine vector
      real :: column(*)
    end subroutine
  end interface
  ! CHECK: remark: loop over 'j': gang(dim:2)
  ! CHECK: remark: loop over 'i': gang, worker
  !$acc parallel loop gang(dim:2) num_gangs(4, 4)
  do j = 1, n
    !$acc loop gang worker
    do i = 1, n
      a(i, j) = 0
    end do
  end do
  ! CHECK: remark: loop over 'j': gang
  !$acc parallel loop
  do j = 1, n
    call lanes(a(1, j))
  end do
  ! CHECK: remark: loop over 'j': gang
  !$acc parallel private(row)
  !$acc loop gang
  do j = 1, n
    row(1) = a(j, 1)
    a(j, 2) = row(1)
  end do
  !$acc end parallel
  ! CHECK: remark: loop over 'j': gang
  !$acc parallel loop gang(static:1)
  do j = 1, n
    a(j, 1) = 0
  end do
  ! CHECK: remark: loop over tiles: gang
  ! CHECK: remark: loop over 'j', 'i': vector
  !$acc parallel loop tile(32, 4)
  do j = 1, n
    do i = 1, n
      a(i, j) = 0
    end do
  end do
  ! CHECK: remark: loop over 'j': seq, because it is in a serial construct
  !$acc serial loop
  do j = 1, n
    a(j, 1) = 0
  end do
end subroutine

! IR-LABEL: func.func @_QPlaunches
! IR: %[[A:.*]] = acc.copyin {{.*}} name = "a"
! IR: acc.data async({{.*}}) dataOperands(%[[A]] : {{[^,]*}}) wait({{.*}}) {
! IR:   acc.serial {{.*}} async(
! IR:   fir.do_loop
! IR:     acc.present {{.*}} name = "a"
! IR:     acc.copyin {{.*}} implicit = true, name = "n"
! IR:     acc.parallel {{.*}} async({{.*}} num_gangs({{.*}} vector_length(%c64
! IR:       acc.loop gang vector private
subroutine launches(a, n)
  real :: a(n, n)
  ! CHECK: remark: loop over 'j': seq on the host, because iterations may depend on each other through 'a'
  ! CHECK: remark: loop over 'i': gang, vector
  !$acc kernels copy(a) async(2) wait(1)
  a(1, 1) = 0
  do j = 2, n
    !$acc loop gang(n/2) vector(64)
    do i = 1, n
      a(i, j) = a(1, j - 1)
    end do
  end do
  !$acc end kernels
end subroutine

subroutine short_loops(a, n)
  real :: a(n, 4)
  !$acc kernels
  ! CHECK: remark: loop over 'k', 'i': gang, vector
  ! CHECK: remark: loop over 'i': collapsed with the loop around it
  do k = 1, 4
    do i = 1, n
      a(i, k) = 0
    end do
  end do
  ! CHECK: remark: loop over 'k': seq on the host, because it has few trips
  ! CHECK: remark: loop over 'i': gang, vector
  do k = 1, 4
    do i = k, n
      a(i, k) = 1
    end do
  end do
  !$acc end kernels
end subroutine

! The code names the originals of these copies. Lanes would race for their gang's.
subroutine private_parts(a, row, n)
  type work
    real :: v(4)
  end type
  type(work) :: w
  real :: a(n), row(8)
  ! CHECK: remark: loop over 'i': gang
  !$acc parallel loop firstprivate(row(1:2))
  do i = 1, n
    row(2) = i
    a(i) = row(1) + row(2)
  end do
  ! CHECK: remark: loop over 'i': gang
  !$acc parallel loop gang firstprivate(w%v(1:2))
  do i = 1, n
    w%v(2) = i
    a(i) = w%v(1) + w%v(2)
  end do
end subroutine

! A callee in another file could name the common scalar, but then the iterations would race.
subroutine common_sum(a, n)
  real :: a(n), total
  common /sums/ total
  real, external :: weight
  !$acc routine(weight) seq
  ! CHECK: remark: loop over 'i': gang, vector; implicit reduction(+:total)
  !$acc kernels loop independent
  do i = 1, n
    total = total + weight(a(i))
  end do
end subroutine
