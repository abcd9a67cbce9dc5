! check 49: storage=common-block type=integer shape=scalar mapping=enter-data-twice clause=firstprivate construct=parallel-sized nest=loop-do use=inner-sum route=gang-pointer queue=none condition=if-false
module module49
  use harness
  implicit none
contains
  subroutine work()
    integer, target :: v
    real(8) :: x
    common /block49/ x, v
    integer, pointer :: w
    integer :: r(n), i, j, k, m
    external :: model12
    call begin(r)
    v = 3
    nullify(w)
    !$acc enter data copyin(/block49/) if(no)
    !$acc enter data create(/block49/) if(no)
    !$acc parallel num_gangs(3) num_workers(2) vector_length(32) firstprivate(v) if(no) private(w)
    w => v
    !$acc loop
    do j = 0, 5 * 4 - 1
      do i = 1, 16
        w = (16 * j + i)
        !$acc loop vector reduction(+:v)
        do m = 1, 40
          v = v + m
        end do
        r((16 * j + i)) = w
      end do
    end do
    !$acc end parallel
    !$acc exit data copyout(/block49/) finalize if(no)
    call expect(model12, r)
  end
end module
subroutine check49
  use module49
  call work()
end subroutine
! The main program
program checks
  use harness
  !@acc use openacc
  external :: check49
  !@acc apart = acc_get_device_type() /= acc_device_host
  call run(49, check49)
  call finish()
end program
