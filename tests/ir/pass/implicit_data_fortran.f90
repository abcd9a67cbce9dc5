! RUN: flang-22 -fc1 -fopenacc -emit-hlfir -w -module-dir "$(dirname %t)" %s -o %t.mlir
! RUN: acckiln-opt --acc-implicit-data %t.mlir -o %t.once
! RUN: fir-opt-22 %t.once | FileCheck %s
! RUN: acckiln-opt --acc-implicit-data %t.once | cmp - %t.once

! CHECK-LABEL: acc.firstprivate.recipe @firstprivatization_optional_ref_f32
! CHECK: arith.select
! CHECK: } copy {
! CHECK: fir.is_present %arg0
! CHECK-NEXT: fir.if

module state
  real :: declared(4), loose
  !$acc declare create(declared)
  type record
    real, allocatable :: values(:)
    integer :: count
  end type
end module

! CHECK-LABEL: func.func @_QPkinds(
! CHECK: acc.firstprivate varPtr({{.*}} recipe(@firstprivatization_ref_i32) {{.*}} name = "n"}
! CHECK-NEXT: acc.firstprivate varPtr({{.*}} name = "loose"}
! CHECK-NEXT: acc.firstprivate varPtr({{.*}} recipe(@firstprivatization_optional_ref_f32)
! CHECK-NEXT: acc.present varPtr({{.*}} name = "declared"}
! CHECK-NEXT: acc.present var({{.*}} name = "assumed"}
! CHECK-NEXT: [[TABLE:%.*]] = acc.copyin varPtr({{.*}} {implicit = true, name = "table"}
! CHECK-NEXT: acc.copyin varPtr({{.*}}!fir.ptr<f32>>>) {{.*}} acc_copy>, implicit = true, name = "link"}
! CHECK-NEXT: acc.copyin var({{.*}} acc_copy>, implicit = true, name = "a"}
! CHECK-NEXT: [[TEXT:%.*]] = acc.copyin varPtr({{.*}} acc_copy>, implicit = true, name = "text"}
! CHECK-NEXT: acc.parallel
! CHECK-NEXT: fir.emboxchar [[TEXT]]
! CHECK: acc.delete accPtr([[TABLE]]
subroutine kinds(a, assumed, n, link, text, maybe)
  use state
  real :: a(n), assumed(*)
  real, pointer :: link
  real, optional :: maybe
  character(*) :: text
  real, parameter :: table(2) = [1., 2.]
  !$acc parallel loop
  do i = 1, n
    a(i) = loose + maybe + declared(i) + assumed(i) + table(i) + link
    if (text == 'x') a(i) = 0
  end do
end subroutine

! The record of a component that has a clause needs none.
! CHECK-LABEL: func.func @_QPvisible(
! CHECK: [[BOUNDS:%.*]] = acc.bounds
! CHECK: acc.data
! CHECK-NEXT: acc.present varPtr({{.*}} name = "s"}
! CHECK-NEXT: acc.present varPtr({{.*}} name = "r%values"}
! CHECK-NEXT: acc.nocreate varPtr({{.*}} name = "b"}
! CHECK-NEXT: acc.deviceptr varPtr({{.*}} name = "c"}
! CHECK-NEXT: acc.present varPtr({{.*}} {acc.from_default, implicit = true, name = "d"}
! CHECK-NEXT: acc.present varPtr({{.*}} bounds([[BOUNDS]]) {{.*}} name = "a"}
! CHECK-NEXT: acc.serial
subroutine visible(a, b, c, d, s, r)
  use state
  real :: a(9), b(9), c(9), d(9)
  type(record) :: r
  !$acc data copy(a(2:3), s, r%values) no_create(b) deviceptr(c) default(present)
  !$acc serial
  a(2) = s + r%values(1) + b(1) + c(1) + d(1)
  !$acc end serial
  !$acc end data
end subroutine

! A record that is needed is mapped around its component.
! CHECK-LABEL: func.func @_QPrecord_first(
! CHECK: [[RECORD:%.*]] = acc.copyin {{.*}} async {{.*}} name = "r"}
! CHECK-NEXT: [[PART:%.*]] = acc.copyin {{.*}} name = "r%values"}
! CHECK-NEXT: acc.serial dataOperands([[RECORD]], [[PART]] :
! CHECK: acc.copyout accPtr([[PART]]
! CHECK-NEXT: acc.copyout accPtr([[RECORD]] {{.*}} async to
subroutine record_first(r)
  use state
  type(record) :: r
  !$acc serial copy(r%values) async
  r%values(1) = r%count
  !$acc end serial
end subroutine

! CHECK-LABEL: func.func @_QPin_kernels(
! CHECK: acc.copyin {{.*}} acc_copy>, implicit = true, name = "a"}
! CHECK-NEXT: acc.copyin {{.*}} acc_copy>, implicit = true, name = "last"}
! CHECK-NEXT: acc.kernels {{.*}} firstprivate(
subroutine in_kernels(a, last)
  real :: a(9)
  !$acc kernels
  do k = 1, 9
    a(k) = 0
  end do
  last = k
  !$acc end kernels
end subroutine
