! What the benchmarks share. Their arguments are SIDE and REPEATS. timing.h is the same for CUDA.
module timing
  implicit none
  private
  public :: argument, check, is_timing
  integer :: runs = 0
  integer(8) :: start, best
contains
  integer function argument(position)
    integer, intent(in) :: position
    character(20) :: text
    call get_command_argument(position, text)
    read (text, *) argument
  end function

  subroutine check(is_right)
    logical, intent(in) :: is_right
    if (.not. is_right) error stop 'the last result is wrong'
  end subroutine

  ! The condition of a loop that is to run REPEATS + 1 times. At its end, prints a line
  ! "NAME FORM SECONDS" with the best time of one of the body's `calls`.
  logical function is_timing(name, form, calls)
    character(*), intent(in) :: name, form
    integer, intent(in), optional :: calls
    integer(8) :: now, rate
    call system_clock(now, rate)
    if (runs == 0) best = huge(best)
    if (runs > 0) best = min(best, now - start)
    is_timing = runs <= argument(2)
    runs = merge(runs + 1, 0, is_timing)
    if (present(calls)) rate = rate*calls
    if (.not. is_timing) print '(a, 1x, a, es12.4)', name, form, real(best, 8)/rate
    call system_clock(start)
  end function
end module
