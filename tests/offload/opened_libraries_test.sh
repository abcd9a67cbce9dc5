# Libraries that are opened with RTLD_LOCAL share one present table, with each other and with the
# program; and the emulated device can let the host use its addresses, as a GPU-aware MPI does.
. "$(dirname "$0")/../driver/common.sh"

cat >first.f90 <<'END'
subroutine place(a) bind(c)
  integer :: a(8)
  !$acc enter data copyin(a)
end
END
cat >second.f90 <<'END'
subroutine change(a) bind(c)
  integer :: a(8)
  !$acc parallel loop present(a)
  do i = 1, 8
    a(i) = a(i) + i
    if (i == 8) print *, 'changed'
  end do
  !$acc exit data copyout(a)
end
END
cat >opener.c <<'END'
#include <dlfcn.h>
#include <stdio.h>

void call(const char *library, const char *name, int *a)
{
    void *handle = dlopen(library, RTLD_NOW | RTLD_LOCAL);
    if (!handle)
        puts(dlerror());
    ((void (*)(int *))dlsym(handle, name))(a);
    dlclose(handle);
}
END
cat >main.c <<'END'
void call(const char *library, const char *name, int *a);

int main(void)
{
    int a[8] = {0};
    call("./first.so", "place", a);
    a[7] = 100;
    call("./second.so", "change", a);
    return a[7] != 8;
}
END
cat >main.f90 <<'END'
integer :: a(8) = 0
!$acc enter data copyin(a)
!$acc serial present(a)
a(1) = 1
!$acc end serial
call call('./second.so'//char(0), 'change'//char(0), a)
if (a(1) == 2) print *, 'PASS'
end
END
for name in first second; do
    is_silent acckiln-flang --offload-arch=emu -fPIC -shared $name.f90 -o $name.so
done
is_silent cc main.c opener.c -o from_c
succeeds ./from_c
is_silent cc -c -Dcall=call_ opener.c
is_silent acckiln-flang --offload-arch=emu main.f90 opener.o -o from_fortran
passes ./from_fortran
says changed

cat >exchange.f90 <<'END'
real :: small(4) = 1, large(300000)
large = 0
!$acc data copyin(small) copy(large)
!$acc host_data use_device(small, large)
call send(small, large(299997))
!$acc end host_data
!$acc end data
if (sum(large) == 4) print *, 'PASS'
end
subroutine send(from, to)
  real :: from(4), to(4)
  to = from
end
END
is_silent acckiln-flang --offload-arch=emu exchange.f90 -o exchange
fails ./exchange
passes env ACCKILN_EMU_HOST_ACCESS=1 ./exchange
