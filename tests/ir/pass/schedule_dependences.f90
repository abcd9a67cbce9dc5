! RUN: flang-22 -fc1 -fopenacc -emit-hlfir -w -module-dir "$(dirname %t)" %s -o %t.mlir
! RUN: acckiln-opt --acc-schedule-loops %t.mlir -o %t.out 2>&1 | grep -o 'remark: .*' >%t.remarks
! RUN: FileCheck %s --match-full-lines --implicit-check-not=remark <%t.remarks
! RUN: fir-opt-22 %t.out -o /dev/null

module state
  real :: table(100), factor
  type field
    real, allocatable :: u(:), v(:)
    real, pointer :: p(:)
  end type
contains
  real function scaled(x)
    !$acc routine seq
    scaled = x*factor
  end function
  real function looked_up(k)
    !$acc routine seq
    looked_up = table(k)
  end function
end module

subroutine subscripts(a, g, n, m, k)
  real :: a(*), g(n, n)
  !$acc kernels present(a, g)
  ! CHECK: remark: loop over 'i': gang, vector
  do i = 1, n
    a(2*i + k) = a(2*i + k + 1)
  end do
  ! CHECK: remark: loop over 'i': gang, vector
  do i = 1, n
    a(i + n) = a(i)
  end do
  ! CHECK: remark: loop over 'i': gang, vector
  do i = k + 1, n
    g(i, k) = g(i, k)/g(k, k)
  end do
  ! CHECK: remark: loop over 'j', 'i': gang, vector
  ! CHECK: remark: loop over 'i': collapsed with the loop around it
  do j = 1, m
    do i = 1, n
      l = i + (j - 1)*n
      a(l) = a(l) + 1
    end do
  end do
  ! CHECK: remark: loop over 'i': seq, because iterations may depend on each other through 'a'
  do i = 1, n
    a(i*k) = i
  end do
  ! CHECK: remark: loop over 'i': seq, because iterations may depend on each other through 'a'
  do i = 1, n
    a(i + n - 1) = a(i)
  end do
  !$acc end kernels
end subroutine

subroutine aliases(plain, t1, t2, p, counts, f, n)
  use state
  real :: plain(n), e1(100), e2(100), c1(100), c2(100)
  real, target :: t1(:), t2(:)
  real, pointer :: p(:)
  integer, pointer :: counts(:)
  type(field) :: f
  equivalence (e1(2), e2)
  common /pair/ c1, c2
  !$acc kernels
  ! CHECK: remark: loop over 'i': gang, vector
  do i = 1, n
    p(i) = p(i) + plain(i + 1) + counts(i + 1)
  end do
  ! CHECK: remark: loop over 'i': gang, vector
  do i = 1, n
    f%u(i) = f%v(i + 1)
    c1(i) = c2(i + 1)
  end do
  ! CHECK: remark: loop over 'i': seq, because 't1' may overlap 'f%p'
  do i = 1, n
    t1(i) = f%p(i)
  end do
  ! CHECK: remark: loop over 'i': seq, because 't1' may overlap 't2'
  do i = 1, n
    t1(i) = t2(i)
  end do
  ! CHECK: remark: loop over 'i': seq, because 'e1' may overlap 'e2'
  do i = 1, n
    e1(i) = e2(i)
  end do
  !$acc end kernels
end subroutine

subroutine calls(a, bins, n)
  use state
  real :: a(n)
  integer :: bins(10)
  !$acc kernels
  ! CHECK: remark: loop over 'i': gang, vector
  do i = 1, n
    a(i) = scaled(a(i)) + bessel_j0(a(i))
  end do
  ! CHECK: remark: loop over 'i': seq, because it calls 'looked_up'
  do i = 2, n
    table(i) = looked_up(i - 1)
  end do
  ! CHECK: remark: loop over 'i': seq, because it calls 'elsewhere'
  do i = 1, n
    call elsewhere(a(i))
  end do
  ! CHECK: remark: loop over 'i': gang, vector
  do i = 1, n
    !$acc atomic
    bins(int(a(i))) = bins(int(a(i))) + 1
  end do
  !$acc end kernels
end subroutine

subroutine scalars(a, n, total, kept)
  real :: a(n), total, kept, t
  !$acc kernels
  ! CHECK: remark: loop over 'i': gang, vector; implicit reduction(+:total)
  do i = 1, n
    if (a(i) > 0) then
      t = a(i)**2
      total = total + t
    end if
  end do
  ! CHECK: remark: loop over 'i': seq, because the last value of 'kept' may be needed
  do i = 1, n
    if (a(i) > 0) kept = a(i)
  end do
  ! CHECK: remark: loop over 'i': seq, because 'total' carries a value from one iteration to the next
  do i = 1, n
    total = total*0.5 + a(i)
  end do
  !$acc end kernels
  ! CHECK: remark: loop over 'i': gang, vector; without reduction(max:kept) its result is lost
  !$acc parallel loop
  do i = 1, n
    kept = max(kept, a(i))
  end do
end subroutine
