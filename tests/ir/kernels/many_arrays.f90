! A weather code's kernel takes more than the 4 KiB of parameters that older PTX allows.
! RUN: acckiln-flang -cpp --offload-arch=sm_90,emu %s -o %t && ACC_DEVICE_TYPE=emu %t
#define FOUR(x) x##1, x##2, x##3, x##4
#define ALL FOUR(a), FOUR(b), FOUR(c), FOUR(d), FOUR(e), FOUR(f), FOUR(g), FOUR(h)
#define FILL(x) x##1(AT) = 1; x##2(AT) = 2; x##3(AT) = 3; x##4(AT) = 4
#define AT 1, 1, 1, 1, 1, 1, 2
program many_arrays
  integer, dimension(1, 1, 1, 1, 1, 1, 2) :: ALL
  call fill(ALL)
  if (a1(AT) + d3(AT) + h4(AT) /= 8) error stop
contains
  subroutine fill(ALL)
    integer, dimension(:, :, :, :, :, :, :) :: ALL
    !$acc serial
    FILL(a); FILL(b); FILL(c); FILL(d); FILL(e); FILL(f); FILL(g); FILL(h)
    !$acc end serial
  end subroutine
end
