! Which of a kernel's parameters are `noalias`, and which are declared as targets.
! RUN: flang-22 -fc1 -fopenacc -emit-hlfir -module-dir "$(dirname %t)" %s -o %t.mlir
! RUN: acckiln-opt --pipeline=acc-outline-kernels %t.mlir 2>/dev/null | FileCheck %s
module state
  type field
    real, allocatable :: u(:), v(:)
  end type
  real :: table(100), scale(100)
contains
  real function scaled(i)
    !$acc routine seq
    integer, value :: i
    scaled = scale(i)
  end function
end module

! CHECK-LABEL: func.func @components_kernel1(
! CHECK-SAME: variable = "f%u", llvm.noalias
! CHECK-SAME: variable = "f%v", llvm.noalias
! CHECK-NOT: target
subroutine components(f)
  use state
  type(field) :: f
  !$acc parallel loop present(f%u, f%v)
  do i = 1, 100
    f%u(i) = f%v(i)
  end do
end subroutine

! CHECK-LABEL: func.func @second_name_kernel1(
! CHECK-SAME: variable = "a"}
! CHECK-SAME: variable = "w"}
! CHECK-SAME: variable = "b", llvm.noalias
! CHECK: declare {{.*}} dummy_scope {{.*}}<target>, uniq_name = "_QFsecond_nameEa"
! CHECK: declare {{.*}} dummy_scope {{.*}}<target>, uniq_name = "_QFsecond_nameEw"
! CHECK: declare {{.*}} dummy_scope %{{[0-9]+}} {uniq_name = "_QFsecond_nameEb"
subroutine second_name(a, b)
  real :: a(100), b(100)
  associate (w => a)
    !$acc parallel loop present(a, w, b)
    do i = 1, 100
      a(i) = w(i) + b(i)
    end do
  end associate
end subroutine

! Nothing that a pointer can lead to changes.
! CHECK-LABEL: func.func @only_read_kernel1(
! CHECK-SAME: variable = "a", llvm.noalias
! CHECK-SAME: variable = "p", llvm.noalias
! CHECK-SAME: variable = "t", llvm.noalias
! CHECK: declare {{.*}}<target>, uniq_name = "_QFonly_readEt"
subroutine only_read(a, p, t)
  real :: a(100)
  real, pointer :: p(:)
  real, target :: t(100)
  !$acc parallel loop present(a, p, t)
  do i = 1, 100
    a(i) = p(i) + t(i)
  end do
end subroutine

! CHECK-LABEL: func.func @with_routine_kernel1(
! CHECK-SAME: variable = "table"}
! CHECK-SAME: variable = "a", llvm.noalias
subroutine with_routine(a)
  use state
  real :: a(100)
  !$acc parallel loop present(table, a)
  do i = 1, 100
    a(i) = scaled(i)
    table(i) = a(i)
  end do
end subroutine
