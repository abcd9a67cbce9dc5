module part2
  integer, parameter, private :: step = 40
  include 'routines.inc'
end module
