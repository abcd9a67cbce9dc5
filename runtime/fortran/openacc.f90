! Only interfaces and constants: a derived type, or iso_c_binding used at this
! level, would put type descriptors into the IR of every user.
module openacc
  implicit none
  include "openacc_lib.h"
end module openacc
