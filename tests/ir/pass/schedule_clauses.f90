! The scheduler's output has every private and reduction clause.
! RUN: flang-22 -fc1 -fopenacc -emit-hlfir %s -o - | acckiln-opt --pipeline=device,acc-schedule-loops | fir-opt-22 | FileCheck %s

! CHECK: acc.reduction.recipe @changes_ref_i32 : {{.*}} reduction_operator <none>
! CHECK-LABEL: func.func @_QPclauses
subroutine clauses(a, b, counts, n)
  integer :: n, a(n), b(n), counts(10), i, j, t, place
  ! CHECK: acc.loop combined(parallel) gang private
  !$acc parallel loop gang private(place) reduction(+:counts)
  do j = 1, n
    place = 0
    ! CHECK: %[[PLACE:.*]] = acc.reduction {{.*}} recipe(@changes_ref_i32) {{.*}} name = "place"}
    ! CHECK: %[[COUNTS:.*]] = acc.reduction {{.*}} {implicit = true, name = "counts"}
    ! CHECK: acc.loop vector {{.*}}reduction(%[[PLACE]], %[[COUNTS]] :
    !$acc loop vector
    do i = 1, n
      counts(a(i)) = counts(a(i)) + 1
      if (a(i) == j) place = i
    end do
    b(j) = place
  end do
  ! CHECK: acc.parallel
  ! CHECK: %[[T:.*]] = acc.firstprivate {{.*}} {implicit = true, name = "t"}
  ! CHECK: acc.loop combined(parallel) gang vector {{.*}}firstprivate(%[[T]] :
  !$acc parallel loop
  do i = 1, n
    if (a(i) > 0) t = 2 * a(i)
    if (a(i) > 1) b(i) = t
  end do
end subroutine
