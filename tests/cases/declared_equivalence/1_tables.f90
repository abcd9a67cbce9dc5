! A declared variable of another file needs no clause under default(none), also in an equivalence.
module tables
  real :: by_level(2, 3), flat(6)
  equivalence (by_level, flat)
  !$acc declare create(by_level, flat)
end module
