subroutine model0(r, values)
  use harness
  integer :: r(n), values(n), v, i, m
  call begin(r)
  v = 3
  do i = 1, 80 * 4
    r(i) = v + v * i
  end do
  values = v
end subroutine
subroutine model1(r, values)
  use harness
  integer :: r(n), values(n), v, i, m
  call begin(r)
  v = 3
  do i = 1, 80 * 4
    if (i > v + v) r(i) = -i
  end do
  values = v
end subroutine
subroutine model2(r, values)
  use harness
  integer :: r(n), values(n), v, i, m
  call begin(r)
  v = 3
  do i = 1, 80 * 4
    r(i) = start(v) + i
  end do
  values = v
end subroutine
subroutine model3(r, values)
  use harness
  integer :: r(n), values(n), v, i, m
  call begin(r)
  v = 3
  do i = 1, 80 * v
    r(i) = i + v
  end do
  values = v
end subroutine
subroutine model4(r, values)
  use harness
  integer :: r(n), values(n), v, i, m
  call begin(r)
  v = 3
  do i = 1, 80 * 4
    do m = 1, v
      r(i) = r(i) + m
    end do
  end do
  values = v
end subroutine
subroutine model5(r, values)
  use harness
  integer :: r(n), values(n), v, i, m
  call begin(r)
  v = 3
  do i = 1, 80 * 4
    if (i == 200) v = i
  end do
  values = v
end subroutine
subroutine model6(r, values)
  use harness
  integer :: r(n), values(n), v, i, m
  call begin(r)
  v = 3
  v = 7
  do i = 1, 80 * 4
    r(i) = v + i
  end do
  values = v
end subroutine
subroutine model7(r, values)
  use harness
  integer :: r(n), values(n), v, i, m
  call begin(r)
  v = 3
  v = v + 1
  do i = 1, 80 * 4
    r(i) = v + i
  end do
  values = v
end subroutine
subroutine model8(r, values)
  use harness
  integer :: r(n), values(n), v, i, m
  call begin(r)
  v = 3
  v = v - 1
  do i = 1, 80 * v
    r(i) = v
  end do
  values = v
end subroutine
subroutine model9(r, values)
  use harness
  integer :: r(n), values(n), v, i, m
  call begin(r)
  v = 3
  do i = 1, 80 * 4
    r(i) = v + i
  end do
  v = r(n)
  values = v
end subroutine
subroutine model10(r, values)
  use harness
  integer :: r(n), values(n), v, i, m
  call begin(r)
  v = 3
  do i = 1, 80 * 4
    v = v + 1
    r(i) = v
  end do
  values = v
end subroutine
subroutine model11(r, values)
  use harness
  integer :: r(n), values(n), v, i, m
  call begin(r)
  v = 3
  do i = 1, 80 * 4
    v = 2 * i
    r(i) = r(i) + v
  end do
  values = v
end subroutine
subroutine model12(r, values)
  use harness
  integer :: r(n), values(n), v, i, m
  call begin(r)
  v = 3
  do i = 1, 80 * 4
    v = i
    ! loop vector reduction(+:v)
    do m = 1, 40
      v = v + m
    end do
    r(i) = v
  end do
  values = v
end subroutine
subroutine model13(r, values)
  use harness
  integer :: r(n), values(n), v, i, m
  call begin(r)
  v = 3
  do i = 1, 80 * 4
    v = i
    ! loop vector
    do m = 1, 40
      if (m == 35) r(i) = v
    end do
  end do
  values = v
end subroutine
subroutine model14(r, values)
  use harness
  integer :: r(n), values(n), v, i, m
  call begin(r)
  v = 3
  do i = 1, 80 * 4
    ! loop vector
    do m = 1, 40
      if (m == 35) v = i
    end do
    r(i) = v
  end do
  values = v
end subroutine
subroutine model15(r, values)
  use harness
  integer :: r(n), values(n), v, i, m
  call begin(r)
  v = 3
  do i = 1, 80 * 4
    if (r(i) > 10) v = i
    r(i) = v
  end do
  values = v
end subroutine
subroutine model16(r, values)
  use harness
  integer :: r(n), values(n), v, i, m
  call begin(r)
  v = 3
  do i = 1, 80 * 4
    do v = 1, 3
      r(i) = r(i) + v
    end do
  end do
  values = v
end subroutine
subroutine model17(r, values)
  use harness
  integer :: r(n), values(n), v, i, m
  call begin(r)
  v = 3
  do i = 1, 80 * 4
    v = v + r(i)
  end do
  values = v
end subroutine
subroutine model18(r, values)
  use harness
  integer :: r(n), values(n), v, i, m
  call begin(r)
  v = 3
  do i = 1, 80 * 4
    if (r(i) > v) v = r(i)
  end do
  values = v
end subroutine
subroutine model19(r, values)
  use harness
  integer :: r(n), values(n), v, i, m
  call begin(r)
  v = 3
  do i = 1, 80 * 4
    v = ior(v, int(r(i), kind(v)))
  end do
  values = v
end subroutine
subroutine model20(r, values)
  use harness
  integer :: r(n), values(n), v, i, m
  call begin(r)
  v = 3
  do i = 1, 80 * 4
    v = v + r(i)
  end do
  do i = 1, 80 * 4
    r(i) = v - i
  end do
  values = v
end subroutine
subroutine model21(r, values)
  use harness
  integer :: r(n), values(n), v, i, m
  call begin(r)
  v = 3
  do i = 1, 80 * 4
    ! atomic update
    v = v + 2
  end do
  values = v
end subroutine
subroutine model22(r, values)
  use harness
  integer :: r(n), values(n), v, i, m
  call begin(r)
  v = 3
  do i = 1, 80 * 4
    ! atomic write
    v = 9
  end do
  values = v
end subroutine
subroutine model23(r, values)
  use harness
  integer :: r(n), values(n), v, i, m
  call begin(r)
  v = 3
  do i = 1, 80 * 4
    ! atomic read
    r(i) = v
  end do
  values = v
end subroutine
subroutine model24(r, values)
  use harness
  integer :: r(n), values(n), v, i, m
  call begin(r)
  v = 3
  r = r + v
  values = v
end subroutine
subroutine model25(r, values)
  use harness
  integer :: r(n), values(n), v, i, m
  call begin(r)
  v = 3
  do i = 1, 80 * 4
    do m = 1, 9
      if (m > v) exit
      r(i) = r(i) + m
    end do
  end do
  values = v
end subroutine
subroutine model26(r, values)
  use harness
  integer :: r(n), values(n), v, i, m
  call begin(r)
  v = 3
  if (v > 2) then
    do i = 1, 80 * 4
      r(i) = v + i
    end do
  end if
  values = v
end subroutine
subroutine model27(r, values)
  use harness
  integer :: r(n), values(n), v, i, m
  call begin(r)
  v = 3
  do m = 1, 3
    do i = 1, 80 * 4
      r(i) = r(i) + v
    end do
    v = v + 1
  end do
  values = v
end subroutine
subroutine model28(r, values)
  use harness
  integer :: r(n), values(n), v, i, m
  call begin(r)
  v = 3
  do while (v < 6)
    v = v + 1
    do i = 1, 80 * 4
      r(i) = r(i) + v
    end do
  end do
  values = v
end subroutine
subroutine model29(r, values)
  use harness
  integer :: r(n), values(n), v, i, m
  call begin(r)
  v = 3
  do m = 1, 2
    v = m
    do i = 1, 80 * 4
      v = v + r(i)
    end do
    r(m) = v
  end do
  values = v
end subroutine
subroutine model30(r, values)
  use harness
  integer :: r(n), values(n), v, i, m
  call begin(r)
  v = 3
  r(2:v) = 0
  values = v
end subroutine
subroutine model31(r, values)
  use harness
  integer :: r(n), values(n), v, i, m
  call begin(r)
  v = 3
  v = sum(r)
  values = v
end subroutine
subroutine model32(r, values)
  use harness
  integer :: r(n), values(n), v(n), i, m
  call begin(r)
  v = start
  do i = 1, 80 * 4
    r(i) = v(n + 1 - i) + 2 * v(i)
  end do
  values = v
end subroutine
subroutine model33(r, values)
  use harness
  integer :: r(n), values(n), v(n), i, m
  call begin(r)
  v = start
  do i = 1, 80 * v(1)
    r(i) = v(i) + 1
  end do
  values = v
end subroutine
subroutine model34(r, values)
  use harness
  integer :: r(n), values(n), v(n), i, m
  call begin(r)
  v = start
  do i = 1, 80 * 4
    v(i) = 2 * i
  end do
  values = v
end subroutine
subroutine model35(r, values)
  use harness
  integer :: r(n), values(n), v(n), i, m
  call begin(r)
  v = start
  do i = 1, 80 * 4
    v(i) = v(i) + i
    r(i) = v(i)
  end do
  values = v
end subroutine
subroutine model36(r, values)
  use harness
  integer :: r(n), values(n), v(n), i, m
  call begin(r)
  v = start
  do i = 1, 80 * 4
    if (i > 1) v(i) = v(i - 1) + 1
    r(i) = v(i)
  end do
  values = v
end subroutine
subroutine model37(r, values)
  use harness
  integer :: r(n), values(n), v(n), i, m
  call begin(r)
  v = start
  do i = 1, 80 * 4
    v(i) = 3 * i
  end do
  do i = 1, 80 * 4
    r(i) = v(n + 1 - i)
  end do
  values = v
end subroutine
subroutine model38(r, values)
  use harness
  integer :: r(n), values(n), v(n), i, m
  call begin(r)
  v = start
  do i = 1, 80 * 4
    r(i) = v(n + 1 - i)
  end do
  do i = 1, 80 * 4
    v(i) = i
  end do
  values = v
end subroutine
subroutine model39(r, values)
  use harness
  integer :: r(n), values(n), v(n), i, m
  call begin(r)
  v = start
  v = 4
  do i = 1, 80 * 4
    r(i) = v(i) + i
  end do
  values = v
end subroutine
subroutine model40(r, values)
  use harness
  integer :: r(n), values(n), v(n), i, m
  call begin(r)
  v = start
  do i = 1, 80 * 4
    v(1) = i
    v(2) = 5
    r(i) = v(1) + v(2)
  end do
  values = v
end subroutine
subroutine model41(r, values)
  use harness
  integer :: r(n), values(n), v(n), i, m
  call begin(r)
  v = start
  do i = 1, 80 * 4
    ! loop vector
    do m = 1, 40
      v(m) = m + i
    end do
    r(i) = v(1) + v(40)
  end do
  values = v
end subroutine
subroutine model42(r, values)
  use harness
  integer :: r(n), values(n), v(n), i, m
  call begin(r)
  v = start
  do i = 1, 80 * 4
    v(1:3) = r(i)
    v(1) = i
    v(2:4) = v(1:3)
    r(i) = sum(v(3:4))
  end do
  values = v
end subroutine
subroutine model43(r, values)
  use harness
  integer :: r(n), values(n), v(n), i, m
  call begin(r)
  v = start
  do i = 1, 80 * 4
    v(mod(i, 4) + 1) = v(mod(i, 4) + 1) + 1
  end do
  values = v
end subroutine
subroutine model44(r, values)
  use harness
  integer :: r(n), values(n), v(n), i, m
  call begin(r)
  v = start
  do i = 1, 80 * 4
    ! atomic update
    v(mod(i, 4) + 1) = v(mod(i, 4) + 1) + 1
  end do
  values = v
end subroutine
subroutine model45(r, values)
  use harness
  integer :: r(n), values(n), v(n), i, m
  call begin(r)
  v = start
  do i = 1, 80 * 4
    ! atomic capture
    r(i) = v(i)
    v(i) = v(i) + 2
    ! end atomic
  end do
  values = v
end subroutine
subroutine model46(r, values)
  use harness
  integer :: r(n), values(n), v(n), i, m
  call begin(r)
  v = start
  do i = 1, 80 * 4
    r(i) = sum(v(1:mod(i, 4) + 1))
  end do
  values = v
end subroutine
subroutine model47(r, values)
  use harness
  integer :: r(n), values(n), v(n), i, m
  call begin(r)
  v = start
  v = v + r
  values = v
end subroutine
subroutine model48(r, values)
  use harness
  integer :: r(n), values(n), v(n), i, m
  call begin(r)
  v = start
  v(2:n) = v(1:n - 1)
  r = v
  values = v
end subroutine
subroutine model49(r, values)
  use harness
  integer :: r(n), values(n), v(n), i, m
  call begin(r)
  v = start
  where (v > 6) v = -r
  values = v
end subroutine
subroutine model50(r, values)
  use harness
  integer :: r(n), values(n), v(n), i, m
  call begin(r)
  v = start
  do m = 1, 2
    do i = 1, 80 * 4
      r(i) = v(max(i - 1, 1)) + v(min(i + 1, n))
    end do
    do i = 1, 80 * 4
      v(i) = r(i)
    end do
  end do
  values = v
end subroutine
subroutine model51(r, values)
  use harness
  integer :: r(n), values(n), v(n), i, m
  call begin(r)
  v = start
  v(n) = v(n) + 1
  do i = 1, 80 * 4
    r(i) = v(n) + i
  end do
  v(n) = r(n)
  values = v
end subroutine
subroutine model52(r, values)
  use harness
  integer :: r(n), values(n), v(n), i, m
  call begin(r)
  v = start
  forall (m = 1:n) v(m) = v(n + 1 - m)
  values = v
end subroutine
subroutine model53(r, values)
  use harness
  integer :: r(n), values(n), v(n), i, m
  call begin(r)
  v = start
  r(2) = maxval(v) + sum(v)
  values = v
end subroutine
