! What no device can run is an error at its line, and leaves no object.
! RUN: mkdir %t && cd %t && not acckiln-flang -w -cpp --offload-arch=emu -c %s -o a.o 2>&1 | FileCheck %s
! RUN: not acckiln-flang -w -cpp -DTYPES --offload-arch=emu -c %s -o a.o 2>&1 | FileCheck %s --check-prefix=TYPES
! RUN: not acckiln-flang -w -cpp -DVALUES --offload-arch=emu -c %s -o a.o 2>&1 | FileCheck %s --check-prefix=VALUES
! RUN: test ! -e a.o
module kinds
  implicit none
  type :: watched
    integer :: count
  contains
    procedure :: touch
    final :: close
  end type
  type :: counted
    integer :: count
  contains
    procedure :: share
    generic :: assignment(=) => share
  end type
  type :: holder
    type(counted) :: inner
    procedure(), pointer, nopass :: action
  end type
  type :: chain
    type(chain), allocatable :: next
  end type
  type :: list
    real, allocatable :: items(:)
  end type
  interface
    subroutine touch(self)
      import
      class(watched) :: self
    end subroutine
    subroutine close(self)
      import
      type(watched) :: self
    end subroutine
    subroutine share(to, from)
      import
      class(counted), intent(inout) :: to
      type(counted), intent(in) :: from
    end subroutine
  end interface
end module

subroutine refused(x, i, any, one, other, holders, chains, lists, words)
  use kinds
  use openacc
  use, intrinsic :: ieee_arithmetic
  !$acc routine seq
  real :: x
  integer :: i
  class(watched) :: any
  type(watched) :: one, other
  type(holder) :: holders(2)
  type(chain) :: chains(2)
  type(list) :: lists(2)
  character(4) :: words(2)
  logical :: flag
#if defined(TYPES)
  ! TYPES: refused.f90:[[@LINE+1]]:{{.*}} error: device code cannot use a derived type with a final procedure
  one = other
  ! TYPES: refused.f90:[[@LINE+1]]:{{.*}} a derived type whose component has a defined assignment
  holders(1) = holders(2)
  ! TYPES: refused.f90:[[@LINE+1]]:{{.*}} a derived type that has itself as an allocatable component
  chains(1) = chains(2)
  ! TYPES: refused.f90:[[@LINE+1]]:{{.*}} a reduction of strings
  words(1) = maxval(words)
#elif defined(VALUES)
  ! VALUES: refused.f90:[[@LINE+1]]:{{.*}} an expression of a derived type with allocatable components
  lists = cshift(lists, 1)
  ! VALUES: refused.f90:[[@LINE+1]]:{{.*}} WHERE, FORALL or a vector subscript to assign a derived type
  forall (i=1:2) lists(i) = lists(3 - i)
#else
  ! CHECK: refused.f90:[[@LINE+1]]:{{.*}} error: device code cannot use input or output
  read *, x, i
  ! CHECK-NOT: refused.f90:[[@LINE-1]]:
  ! CHECK: refused.f90:[[@LINE+1]]:{{.*}} input or output
  write (words(1), '(i4)') i
  ! CHECK: refused.f90:[[@LINE+1]]:{{.*}} RANDOM_NUMBER
  call random_number(x)
  ! CHECK: refused.f90:[[@LINE+1]]:{{.*}} OpenACC's API
  i = acc_get_num_devices(acc_device_host)
  ! CHECK: refused.f90:[[@LINE+1]]:{{.*}} OpenACC's API
  call acc_copyin(words)
  ! CHECK: refused.f90:[[@LINE+1]]:{{.*}} SYSTEM_CLOCK
  call system_clock(i)
  ! CHECK: refused.f90:[[@LINE+1]]:{{.*}} SAME_TYPE_AS
  flag = same_type_as(any, any)
  ! CHECK: refused.f90:[[@LINE+1]]:{{.*}} a procedure pointer that is not a local variable
  call holders(1)%action()
  ! CHECK: refused.f90:[[@LINE+1]]:{{.*}} IEEE exception flags
  call ieee_get_flag(ieee_overflow, flag)
  ! CHECK: refused.f90:[[@LINE+1]]:{{.*}} IEEE rounding modes
  x = ieee_rint(x, ieee_up)
  ! CHECK: refused.f90:[[@LINE+1]]:{{.*}} reals of kind 10
  x = real(x, 10)**i
#endif
end subroutine
