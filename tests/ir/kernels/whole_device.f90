! Common loops keep the whole device, and take neither the heap nor the lock.
! RUN: acckiln-flang -fc1 -emit-hlfir -mmlir --mlir-print-debuginfo %s -o %t
! RUN: acckiln-opt --emit=manifest %t 2>%t.remarks | FileCheck %s
! RUN: FileCheck %s --check-prefix=REMARK <%t.remarks
! RUN: acckiln-opt --emit=kernels %t 2>/dev/null | FileCheck %s --check-prefix=CODE --implicit-check-not=acckiln_lock

! CHECK-LABEL: "columns_kernel1"
! CHECK: "combines": false, "uses_heap": false
! CHECK: "role": "thread_copies"
! CHECK-NEXT: "role": "copy_size"
! CHECK: "role": "thread_copies"
! CHECK-LABEL: "columns_kernel2"
! CHECK: "uses_heap": false
! CHECK: "role": "gang_copies"
! Both arrays are interleaved, and a and b share their extents.
! CODE-LABEL: func.func @columns_kernel1(
! CODE-SAME: %arg1: i64, %arg2: i64, %arg3: !llvm.ptr {llvm.noalias}, %arg4: i32
! CODE-DAG: call @acckiln_thread_copy(%{{.*}}, %{{.*}}, %c8_i64
! CODE-DAG: call @acckiln_thread_copy(%{{.*}}, %{{.*}}, %c4_i64
! CODE-LABEL: func.func @columns_kernel2(
subroutine columns(n, m, a, b)
  integer :: n, m, i, k
  real(8) :: a(n, m), b(n, m), w(m)
  real, allocatable :: held(:)
  allocate (held(m))
  !$acc parallel loop gang vector private(w, held) present(a, b)
  do i = 1, n
    w = a(i, :)
    held(:) = real(w(m:1:-1))
    b(i, :) = held
  end do
  !$acc parallel loop gang private(w) present(a, b)
  do i = 1, n
    !$acc loop vector
    do k = 1, m
      w(k) = a(i, k)
    end do
    b(i, 1) = sum(w)
  end do
end subroutine

! A recurrence does not load what it has just stored. A dummy has a loop for when it is contiguous.
! RUN: acckiln-opt --emit=kernels %t 2>/dev/null | acckiln-kernels --target=compute_90 | FileCheck %s --check-prefix=PTX
! PTX-LABEL: .entry sweep_kernel1(
! PTX: div.rn.f32
! PTX: ld.global
! PTX-NOT: ld.global
! PTX: div.rn.f32
! PTX-LABEL: .entry sweep_kernel2(
! PTX: st.global{{.*}}+1536]
subroutine sweep(x, y)
  real :: x(:, :), y(:)
  !$acc parallel loop gang vector present(x)
  do i = 1, size(x, 1)
    do k = 2, size(x, 2)
      x(i, k) = x(i, k)/x(i, k - 1)
    end do
  end do
  !$acc parallel loop present(y)
  do i = 1, size(y)
    y(i) = 2*y(i)
  end do
end subroutine

! CHECK-LABEL: "checked_kernel1"
! CHECK: "combines": true
subroutine checked(a, n, total)
  complex(8) :: a(n, n), total, saved(99)
  common saved
  ! REMARK-DAG: remark: loop over 'j', 'i': gang, vector
  !$acc parallel loop collapse(2) reduction(+:total)
  do j = 1, n
    do i = 1, n
      if (real(a(i, j)) < 0) stop 'negative'
      total = total + a(i, j)
    end do
  end do
  ! REMARK-DAG: remark: loop over 'l': gang, vector
  !$acc kernels
  do l = 1, n
    if (real(a(l, 1)) < 0) error stop 'negative'
    saved(l) = a(l, 1)
  end do
  !$acc end kernels
end subroutine

! CODE-LABEL: func.func @deposit_kernel1(
! CODE: call @acckiln_global(
! CODE-COUNT-2: llvm.atomicrmw fadd
! A kernel that points a component at its own stack has no address that is sure to be global.
! CODE-LABEL: func.func @deposit_kernel2(
! CODE-NOT: call @acckiln_global(
! CODE-LABEL: func.func @statements_kernel1(
subroutine deposit(g, n)
  type mesh
    sequence
    complex(8), pointer :: z(:)
  end type
  type(mesh) :: g, own
  complex(8), target :: few(3)
  !$acc parallel loop present(g)
  do i = 1, n
    !$acc atomic update
    g%z(mod(i, 7)) = g%z(mod(i, 7)) - cmplx(i, 1, 8)
  end do
  !$acc parallel loop present(g) private(own, few)
  do i = 1, n
    few = i
    own%z => few
    g%z(i) = own%z(mod(i, 3) + 1)
  end do
end subroutine

! CHECK-LABEL: "statements_kernel1"
! CHECK: "block": ["vector_length", "num_workers", 1]
subroutine statements(t, m, n, to, from)
  type slot
    sequence
    real, pointer :: v(:)
  end type
  type(slot) :: to(2), from(2)
  real :: t(m, n)
  ! REMARK-DAG: remark: loop over 'k': gang, worker
  !$acc parallel loop
  do k = 1, n
    t(1:m, k) = 2*t(1:m, k)
    t(1, k) = 0
  end do
  ! REMARK-DAG: remark: array assignment, unless its sides overlap: gang, vector
  !$acc kernels
  to(n)%v(:) = from(n)%v(:)
  !$acc end kernels
end subroutine

! CHECK-LABEL: "calls_kernel1"
! CHECK: "uses_heap": false
! CHECK: "role": "thread_copies"
! CHECK-LABEL: "calls_kernel2"
! CHECK: "uses_heap": false
! CHECK-COUNT-2: "role": "thread_copies"
subroutine calls(t)
  real :: t(:, :)
  !$acc parallel loop gang vector
  do i = 1, size(t, 1)
    call smooth(t(i, :))
  end do
  !$acc parallel loop gang vector
  do i = 1, size(t, 1)
    if (t(i, 1) < 0) cycle
    if (t(i, 2) > 0) call halve(t(i, :), size(t, 2))
  end do
contains
  subroutine halve(column, n)
    !$acc routine seq
    real :: column(n), old(n)
    old = column
    column = old(n:1:-1)/2
  end subroutine

  subroutine smooth(column)
    !$acc routine seq
    real :: column(:), old(size(column))
    old = column
    column(2:) = (old(2:) + old(:size(old) - 1))/2
  end subroutine
end subroutine

! The host guesses sizes that are in device memory, and knows that of an assignment's temporary.
! CHECK-LABEL: "sized_kernel1"
! CHECK: "uses_heap": false
! CHECK-COUNT-5: "role": "thread_copies"
! CHECK-LABEL: "sized_kernel2"
! CHECK: "uses_heap": false
! CHECK: "role": "thread_copies"
! CHECK-LABEL: "sized_kernel3"
! CHECK: "uses_heap": false
! CHECK: "role": "thread_copies"
module sizes
  integer :: nlev
  real, allocatable :: z(:), t(:, :)
  !$acc declare create(nlev, z, t)
contains
  subroutine mix(q)
    !$acc routine seq
    integer :: unused, nsub
    common /counts/ unused, nsub
    real :: q(:), a(nlev), b(size(z)), c(nsub)
    a = q
    b = q
    c = q
    q = a*b(1) + c
    q(2:) = q(:size(q) - 1)
  end subroutine
end module
subroutine sized(n)
  use sizes
  !$acc parallel loop gang vector
  do i = 1, n
    call mix(t(:, i))
    t(i, :) = t(i, n:1:-1)
  end do
  !$acc parallel loop gang vector copyin(n)
  do i = 1, n
    block
      real :: a(n)
      a = t(i, :)
      t(i, :) = a(n:1:-1)
    end block
  end do
  !$acc kernels loop independent gang vector
  do i = 1, n
    block
      real :: a(nlev)
      a = t(i, :)
      t(i, :) = a(nlev:1:-1)
    end block
  end do
end subroutine
