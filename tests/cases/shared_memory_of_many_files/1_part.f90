module part1
  integer, parameter, private :: step = 10
  include 'routines.inc'
end module
