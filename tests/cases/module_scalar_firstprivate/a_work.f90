! A scalar of another file's module that has no declare is firstprivate in parallel.
module work
  implicit none
  integer :: shift = 5
end module
