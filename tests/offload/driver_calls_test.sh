# How often a directive calls the driver, and waits for it, once it has run before.
. "$(dirname "$0")/mock.sh"

cat >library.f90 <<'END'
module library
  real(8) :: gravity = 9.8d0, unrelated(1000)
contains
  real(8) function weight(x)
    !$acc routine seq
    real(8), value :: x
    weight = x*gravity
  end function
  real(8) function twice(x)
    !$acc routine seq
    real(8), value :: x
    twice = 2*x
  end function
  subroutine change(i)
    !$acc routine seq
    integer, value :: i
    unrelated(i) = gravity
    gravity = 0
  end subroutine
end module
END
cat >calls.f90 <<'END'
use library
type patch
  real(8), allocatable :: a(:), b(:)
  real(8) :: time
end type
type(patch) :: p, patches(20)
real(8) :: x(100), y(100), u(0:33, 0:33, 0:33), w(4), s, q(5, 0:9, 0:9, 0:9)
q = reshape([(i, i = 1, size(q))], shape(q))
u = reshape([(i, i = 1, size(u))], shape(u))
allocate (p%a(9), p%b(9))
!$acc enter data create(x, y) copyin(u, q, patches)
do i = 1, 20
  allocate (patches(i)%a(9))
  !$acc enter data create(patches(i)%a)
end do
u = 0
q = 0
do round = 1, 2
  call next('launch')
  !$acc parallel loop
  do i = 1, 100; x(i) = y(i); end do
  call next('reduction')
  !$acc parallel loop reduction(+:s)
  do i = 1, 100; s = s + x(i); end do
  call next('masked_maxval')
  !$acc kernels
  s = maxval(abs(x), mask=y > 0)
  !$acc end kernels
  call next('two_nests')
  !$acc kernels
  x = 1
  w = 2
  !$acc end kernels
  call next('copies')
  !$acc parallel loop copy(w) copyin(p, p%a) copyout(p%b)
  do i = 1, 4; w(i) = p%a(i); p%b(i) = 1; end do
  call next('x_face')
  !$acc update self(u(1, 1:32, 1:32))
  call next('strides')
  !$acc update self(u(1, 1:32:2, 32:1:-3))
  call next('two_faces')
  !$acc update self(u(1:32, 1, 1:32), u(32, 1:32, 1:32))
  call next('upload_face')
  !$acc update device(u(0, 1:32, 1:32))
  call next('face_of_rank_4')
  !$acc update self(q(2:4, 1:2, 1:8, 1:8))
  call next('records')
  !$acc update device(patches)
  call next('async_face')
  !$acc update self(u(0:2, 1:32, 1:32)) async(1)
  call next('async_reduction')
  !$acc parallel loop reduction(+:s) async(1)
  do i = 1, 100; s = s + x(i); end do
  call next('async_firstprivate')
  !$acc parallel loop firstprivate(w) async(1)
  do i = 1, 100; x(i) = w(mod(i, 4) + 1); end do
  call next('async_no_global')
  !$acc parallel loop async(1)
  do i = 1, 100; x(i) = twice(x(i)); end do
  call next('async_global')
  !$acc parallel loop async(1)
  do i = 1, 100; x(i) = weight(x(i)); end do
  call next('async_global_again')
  !$acc parallel loop async(2)
  do i = 1, 100; x(i) = weight(x(i)); end do
  call next('wait')
  !$acc wait(1)
  call next('end')
  !$acc wait
end do
if (u(1, 2, 3) /= 2 + 34*2 + 34*34*3 .or. u(32, 1, 1) /= 33 + 34 + 34*34 .or. u(3, 2, 3) /= 0) stop 1
if (count(q /= 0) /= 384 .or. q(3, 2, 4, 8) /= 3 + 5*2 + 50*4 + 500*8) stop 2
print *, 'PASS'
contains
  subroutine next(name)
    character(*) :: name
    if (round == 2) write (0, '(2a)') '# ', name
    flush (0)
  end subroutine
end
END
is_silent acckiln-flang -w --offload-arch=compute_80 library.f90 calls.f90
passes with_mock MOCK_CUDA_CALLS=1 ./a.out
awk '/^# /   { name = $2; names[++count] = name }
     /^cu/   { calls[name]++ }
     /^wait/ { waits[name]++ }
     END     { for (i = 1; i < count; i++) print names[i], calls[names[i]] + 0, waits[names[i]] + 0 }' \
    out >counts
diff - counts <<'END' || fail "these are the calls and the waits"
launch 3 1
reduction 4 1
masked_maxval 6 1
two_nests 5 1
copies 9 1
x_face 3 1
strides 3 1
two_faces 4 1
upload_face 3 1
face_of_rank_4 3 1
records 22 1
async_face 3 0
async_reduction 8 0
async_firstprivate 8 0
async_no_global 2 0
async_global 14 0
async_global_again 13 0
wait 8 1
END
