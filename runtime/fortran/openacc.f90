! No derived type of its own, which would put type descriptors into the IR of every user.
module openacc
  ! nvfortran's names. A device address is a c_ptr, so that either may be given for the other.
  use, intrinsic :: iso_c_binding, only: c_devptr => c_ptr, c_null_devptr => c_null_ptr
  implicit none
  include "openacc_lib.h"

  interface
    type(c_devptr) function c_devloc(x) bind(c, name="acckiln_devloc")
      import :: c_devptr
      type(*) :: x
      !dir$ ignore_tkr(r) x
    end function
    integer(8) function acc_get_memory() bind(c, name="acckiln_get_memory")
    end function
    integer(8) function acc_get_free_memory() bind(c, name="acckiln_get_free_memory")
    end function
  end interface
end module openacc

! PGI's name for it.
module accel_lib
  use openacc
  implicit none
end module accel_lib
