# A build keeps the flags that it has for nvfortran or gfortran.
. "$(dirname "$0")/common.sh"

cat >habits.txt <<'END'
program habits
  !@acc use accel_lib
  real :: a(4)
  integer :: threads
  threads = 0
  !$ threads = 1
  a = 1
  !$acc enter data copyin(a)
  do concurrent (i = 1:4)
    a(i) = 2
  end do
  !$acc parallel loop async(1)
  do i = 1, 4
    a(i) = a(i) + 1
  end do
  !@acc call acc_wait(1)
  !$acc exit data copyout(a)
  print '(5(i0,1x))', kind(1.), kind(1d0), kind(1), threads, int(a(1))
#ifdef _OPENACC
  print *, 'OpenACC'
#endif
end
END
cp habits.txt habits.f
cp habits.txt habits.F90

# The architectures that a compilation embeds.
embeds() {
    expected=$1
    shift
    succeeds acckiln-flang -S -emit-llvm habits.F90 "$@"
    found=$(grep -aoE '(sm_[0-9]+|emu)\\00\\00\\00' habits.ll | cut -d '\' -f 1 | sort -u | xargs)
    [ "$found" = "$expected" ] || fail "$* embeds '$found'"
}

is_silent acckiln-flang -acc -gpu=cc80,lineinfo -fast -r8 -i8 -mp -Mfree -Mpreprocess -stdpar -Kieee \
    --offload-arch=emu -c habits.f
is_silent acckiln-flang -acc -fast -r8 -i8 -mp -Mfree -module . habits.o -o habits
succeeds ./habits
says '^8 8 8 1 3$'
says OpenACC

succeeds acckiln-flang -acc=gpu --offload-arch=emu habits.F90 -o habits
says 'habits.F90:9:.*warning: this DO CONCURRENT runs on the host'
succeeds ./habits
says '^4 8 4 0 2$'

succeeds env ACCKILN_TRACE=summary ./habits
says 'using the emulated device, because no GPU can be used: this program has no code for one'
succeeds env ACCKILN_TRACE=1 ACC_DEVICE_TYPE=host ./habits
says "using the host, because ACC_DEVICE_TYPE is 'host'"

cat >costs.f90 <<'END'
subroutine costs(a, b, c, n)
  real :: a(n), c(n)
  real, intent(in) :: b(n)
  real, allocatable :: work(:)
  !$acc parallel loop private(work) copy(c)
  do i = 1, n
    allocate (work(i), source=b(i))
    a(i) = sum(work) + c(i)
    deallocate (work)
  end do
end
END
succeeds acckiln-flang --offload-arch=emu -Minfo -c costs.f90
says 'costs.f90:5:.*implicit copy\(a\)'
says 'costs.f90:5:.*implicit copyin\(b\)'
says "costs.f90:5:.*may allocate from the device's heap"
! grep '(c)' out || fail "a stated clause is called implicit"

for off in -noacc -fno-openacc; do
    is_silent acckiln-flang -acc --offload-arch=emu $off habits.F90 -o habits
    succeeds ./habits
    [ "$(cat out)" = '4 8 4 0 3' ] || fail "$off leaves OpenACC on"
done

mkdir modules
printf '      module fixed\nc     comment\n      end\n' >fixed.f90
is_silent acckiln-flang -Mfixed -module modules -c fixed.f90
[ -f modules/fixed.mod ] || fail "-module is not followed"

is_silent acckiln-flang -fopenacc -foffload=nvptx-none -foffload=-lm --offload-arch=emu -Og -ggdb -Jmodules \
    -std=f2008 -Wall -Wno-unused -Werror -ffree-line-length-none -fallow-argument-mismatch -c costs.f90
succeeds acckiln-flang -fcheck=all -c costs.f90
says 'warning: ignoring -fcheck=all'
(export ACCKILN_OFFLOAD_ARCH=emu && embeds emu -foffload=nvptx-none=-lm && embeds '' -foffload=disable)

for lacking in -finit-local-zero -foffload=amdgcn-amdhsa -cuda -Mcuda -gpu=cc80,managed -gpu=mem:unified -ta=tesla:managed -gpu=typo; do
    fails acckiln-flang $lacking -c fixed.f90
    says '^acckiln-flang: error: cannot follow'
done

embeds '' -acc=host
embeds '' -ta=host
embeds emu -acc=host --offload-arch=emu
(export ACCKILN_OFFLOAD_ARCH=emu && embeds emu -acc && embeds '' -acc=host)

cat >empty.f90 <<'END'
!$acc serial
!$acc end serial
end
END
needs_ptxas
embeds 'sm_75 sm_80 sm_90' -acc
embeds sm_80 -ta=tesla:cc60,cc80,host
says 'warning: ignoring -gpu=cc60'
embeds sm_90 -acc=gpu,host -gpu=cc90,maxregcount:40
grep -aq '\.maxnreg 40' habits.ll || fail "maxregcount does not reach the PTX"
