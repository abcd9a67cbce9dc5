! What every generated check uses. A program prints a line for each check: its number, which is out
! before it starts, and then "ok" or what is wrong. With an argument, it starts after that check.
module harness
  use iso_fortran_env, only: output_unit
  implicit none
  private
  public :: n, start, extent, two, yes, no, apart, seen, run, begin, expect, finish

  integer, parameter :: n = 320
  integer :: i
  integer, parameter :: start(n) = [(mod(7 * i + 5, 11) + 2, i = 1, n)]
  ! Values that the compiler of a check cannot know.
  integer :: extent = n, two = 2
  logical :: yes = .true., no = .false.
  ! Whether the device has a memory of its own.
  logical :: apart = .false.
  integer :: seen(n)

  character(80) :: verdict
  logical :: has_failed = .false.
contains
  ! Twice, which shows what the first time has left on the device.
  subroutine run(number, check)
    integer, intent(in) :: number
    external :: check
    character(12) :: text
    integer :: last_done
    call get_command_argument(1, text)
    read (text, '(i12)') last_done
    if (text /= '' .and. number <= last_done) return
    write (*, '(i0, 1x)', advance='no') number
    flush (output_unit)
    verdict = 'nothing was compared'
    call check()
    if (verdict == 'ok') call check()
    print '(a)', trim(verdict)
    has_failed = has_failed .or. verdict /= 'ok'
  end subroutine

  subroutine begin(r)
    integer, intent(out) :: r(n)
    r = start
  end subroutine

  subroutine expect(model, r, values)
    external :: model
    integer, intent(in) :: r(n)
    integer, intent(in), optional :: values(n)
    integer :: right_r(n), right_values(n)
    call model(right_r, right_values)
    verdict = 'ok'
    call compare('r', r, right_r)
    if (present(values)) call compare('v', values, right_values)
  end subroutine

  subroutine compare(name, found, right)
    character(*), intent(in) :: name
    integer, intent(in) :: found(n), right(n)
    integer :: at
    at = findloc(found /= right, .true., 1)
    if (at > 0) write (verdict, '(a, 3(a, i0))') name, '(', at, ') is ', found(at), ', not ', right(at)
  end subroutine

  subroutine finish()
    if (has_failed) stop 1, quiet=.true.
  end subroutine
end module
