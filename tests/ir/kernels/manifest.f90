! RUN: flang-22 -fc1 -fopenacc -emit-hlfir -mmlir --mlir-print-debuginfo -module-dir "$(dirname %t)" %s -o %t
! RUN: acckiln-opt --emit=manifest %t 2>/dev/null | FileCheck %s
module grid
  real(8) :: spacing
  !$acc declare create(spacing)
  interface
    real(8) function elsewhere(x)
      !$acc routine seq
      real(8), value :: x
    end function
  end interface
contains
  real(8) function step()
    !$acc routine seq
    step = spacing
  end function

  ! CHECK: "name": "grid__smooth_kernel1",
  ! CHECK-NEXT: manifest.f90", "line": [[# @LINE + 19]],
  ! CHECK-NEXT: "grid": ["any", 1, 1],
  ! CHECK-NEXT: "block": [64, 1, 1],
  ! CHECK-NEXT: "combines": false, "uses_heap": false,
  ! CHECK-NEXT: "parameters": [
  ! CHECK-NEXT: {"type": "ptr", "bytes": 8, "variable": "a", "role": "address"},
  ! CHECK-NEXT: {"type": "i64", "bytes": 8, "variable": "a", "role": "extent", "dimension": 1},
  ! CHECK-NEXT: {"type": "ptr", "bytes": 8, "variable": "b", "role": "address"},
  ! CHECK-NEXT: "variable": "b", "role": "lower_bound", "dimension": 1},
  ! CHECK-NEXT: "variable": "b", "role": "extent", "dimension": 1},
  ! CHECK-NEXT: "variable": "b", "role": "byte_stride", "dimension": 1},
  ! CHECK-NEXT: {"type": "i32", "bytes": 4, "variable": "n", "role": "value"},
  ! CHECK-NEXT: {"type": "f64", "bytes": 8, "variable": "z", "role": "real"},
  ! CHECK-NEXT: {"type": "f64", "bytes": 8, "variable": "z", "role": "imaginary"},
  ! CHECK-NEXT: {"type": "i8", "bytes": 1, "variable": "z", "role": "present"}
  ! CHECK-NEXT: ]
  subroutine smooth(a, b, n, z)
    real(8) :: a(n), b(:)
    complex(8), optional :: z
    !$acc parallel loop vector_length(100) copy(a, b)
    do i = 1, n
      a(i) = elsewhere(b(i)) * step()
      if (present(z)) a(i) = aimag(z)
    end do

    ! CHECK: "name": "grid__smooth_kernel2",
    ! CHECK: "grid": [2, "num_gangs", 1],
    ! CHECK-NEXT: "block": [32, "num_workers", 1],
    !$acc parallel loop gang worker vector num_gangs(2, n) num_workers(n)
    do i = 1, n
      a(i) = 0
    end do
  end subroutine
end module
! CHECK: "globals": [{"variable": "_QMgridEspacing", "pointer": "acckiln_link_grid__spacing"}],
! CHECK-NEXT: "imports": ["_QPelsewhere_acc_seq"],
! CHECK-NEXT: "exports": ["_QMgridPstep_acc_seq"],
! CHECK-NEXT: "relocatable": true
