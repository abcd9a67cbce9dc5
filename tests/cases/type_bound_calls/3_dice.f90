! A file with no directive may add a type too.
module dice
  use solids
  type, extends(cube) :: die
  end type
contains
  function new_die()
    class(shape), pointer :: new_die
    allocate (die :: new_die)
  end function
end module
