! Runs `compute` on the host and on the device, and compares each row of their results.
program compare
  use cases
  use, intrinsic :: ieee_arithmetic
  implicit none
  integer, parameter :: runs = 4
  real(8) :: inputs(runs) = [0.3d0, 0.55d0, 0.8d0, 0.97d0]
  complex(8) :: host(24, 99, runs), device(24, 99, runs)
  integer :: run, row, failures

  host = 0
  device = 0
  do run = 1, runs
    call compute(inputs(run), run + 2, host(:, :, run))
  end do
  !$acc parallel loop copyin(inputs) copy(device)
  do run = 1, runs
    call compute(inputs(run), run + 2, device(:, :, run))
  end do

  failures = 0
  do run = 1, runs
    do row = 1, size(host, 2)
      if (all(agree(host(:, row, run), device(:, row, run)))) cycle
      print *, 'row', row, 'of run', run, 'is', device(:, row, run), 'and not', host(:, row, run)
      failures = failures + 1
    end do
  end do
  if (failures > 0 .or. all(host == 0)) error stop 'FAIL'
  print '(a)', 'PASS'
contains
  ! A value that single precision holds exactly may have been computed in it.
  elemental logical function agree(expected, found)
    complex(8), intent(in) :: expected, found
    if (ieee_is_finite(abs(expected))) then
      agree = abs(found - expected) <= merge(4d-6, 1d-13, cmplx(expected, kind=4) == expected)*abs(expected)
    else
      agree = expected == found .or. (ieee_is_nan(abs(expected)) .and. ieee_is_nan(abs(found)))
    end if
  end function
end program
