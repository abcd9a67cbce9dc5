! Sections, components and arrays of derived type are private too; flang's IR names the originals.
! NO-ORACLE: its openacc-legalize-data-values indexes a section as if it were the whole array.
program private_sections_and_records
  implicit none
  type cell
    integer :: id
    real :: v(3)
  end type
  type(cell) :: one, many(3)
  integer :: i, work(6), got(4)
  integer, save :: large(4000000)
  work = 7; large = 7
  one = cell(1, [1, 2, 3])
  many = one
  !$acc parallel loop private(work(2:3), many, large) firstprivate(one%v(1:2)) copyout(got)
  do i = 1, 4
    work(2:3) = i
    many(2)%id = i
    large(4000000) = i
    one%v(2) = i
    got(i) = sum(work(2:3)) + many(2)%id + large(4000000) + int(one%v(1) + one%v(2))
  end do
  if (any(got /= [6, 11, 16, 21])) error stop 'FAIL copies'
  if (any(work /= 7) .or. many(2)%id /= 1 .or. large(4000000) /= 7 .or. one%v(2) /= 2) error stop 'FAIL originals'
  !$acc serial firstprivate(many, one%id) copyout(got)
  got(1:2) = [many(3)%id, one%id]
  many(3)%id = 9
  one%id = 9
  !$acc end serial
  if (any(got(1:2) /= 1) .or. many(3)%id /= 1 .or. one%id /= 1) error stop 'FAIL firstprivate'
  print *, 'PASS'
end program
