! The modules of b_main.f90.
! library: yes
module plain
  implicit none
  integer :: shift = 5, other = 1, n = 400, t1, t2, t3, t4, in_common
  integer, bind(c) :: bound = 2
  common /plain_block/ in_common
end module

module declared
  implicit none
  real :: dt = 1
  integer :: hits = 0, flag = 0, last = 0, member
  integer, target :: linked = 4
  common /declared_block/ member
  !$acc declare create(dt, /declared_block/) copyin(hits, flag, last) link(linked)
contains
  subroutine choose_dt()
    !$acc serial async(1)
    dt = 0.25
    member = 6
    !$acc end serial
  end subroutine

  subroutine double_dt()
    !$acc routine seq
    dt = 2 * dt
  end subroutine
end module
