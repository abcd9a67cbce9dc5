! RUN: flang-22 -fc1 -fopenacc -emit-hlfir -w -module-dir "$(dirname %t)" %s -o %t.mlir
! RUN: acckiln-opt --acc-implicit-data %t.mlir -o %t.once
! RUN: fir-opt-22 %t.once | FileCheck %s
! RUN: acckiln-opt --acc-implicit-data %t.once | cmp - %t.once

module shapes
  type leaf
    integer :: n
    real, allocatable :: read(:), written(:), unused(:)
    real, pointer :: view(:)
  end type
  type tree
    integer :: fixed(4)
    type(leaf) :: first
    type(leaf), allocatable :: leaves(:)
  end type
end module

! CHECK-LABEL: func.func @_QPcomponents
! CHECK: acc.copyin {{.*}}acc.components = {{\[\[}}"first", "", {{\[\[}}"view", "attach", []]]], ["leaves", "copyin", {{\[\[}}"read", "copyin", []], ["written", "copy", []]]]], acc.unchanged
subroutine components(t, k)
  use shapes
  type(tree) :: t
  !$acc serial
  t%leaves(k)%written(1) = t%leaves(k)%read(1) + t%first%view(1)
  !$acc end serial
end subroutine

! CHECK-LABEL: func.func @_QPown_bytes
! CHECK: acc.data
! CHECK: acc.copyin {{.*}}acc.unchanged, {{.*}}name = "t"
! CHECK: acc.copyin
! CHECK-NOT: acc.unchanged
! CHECK-SAME: name = "t"
subroutine own_bytes(t)
  use shapes
  type(tree) :: t
  !$acc data copy(t%fixed)
  !$acc serial default(present)
  t%fixed(1) = t%first%n
  !$acc end serial
  !$acc serial
  t%first%n = t%fixed(1)
  !$acc end serial
  !$acc end data
end subroutine

! CHECK-LABEL: func.func @_QPsections
! CHECK: acc.copyin {{.*}} bounds([[FIRST:%[0-9]+]])
! CHECK: acc.copyin {{.*}} bounds([[SECOND:%[0-9]+]])
! CHECK: acc.data
! CHECK-DAG: acc.present {{.*}} bounds([[FIRST]])
! CHECK-DAG: acc.present {{.*}} bounds([[SECOND]])
! CHECK: acc.serial
! CHECK-DAG: acc.nocreate {{.*}} bounds([[FIRST]])
! CHECK-DAG: acc.nocreate {{.*}} bounds([[SECOND]])
! CHECK: acc.serial
subroutine sections(a)
  real :: a(9)
  !$acc data copyin(a(1:2)) copy(a(4:5))
  !$acc serial
  a(4) = a(1)
  !$acc end serial
  !$acc serial copyout(a(8:9))
  a(8) = a(1)
  !$acc end serial
  !$acc end data
end subroutine
