# The manual's recipe for `use mpi` works, with buffers on the emulated device.
. "$(dirname "$0")/common.sh"

cat >program.f90 <<'END'
program exchange
  use mpi
  implicit none
  integer :: sent(4), received(4), error
  call mpi_init(error)
  sent = 7
  !$acc data copyin(sent) copyout(received)
  !$acc host_data use_device(sent, received)
  call mpi_sendrecv(sent, 4, mpi_integer, 0, 1, received, 4, mpi_integer, 0, 1, mpi_comm_self, &
                    mpi_status_ignore, error)
  call mpi_allreduce(mpi_in_place, received, 4, mpi_integer, mpi_sum, mpi_comm_world, error)
  !$acc end host_data
  !$acc end data
  call mpi_finalize(error)
  if (all(received == 7)) print *, 'PASS'
end program
END
# One rank with no launcher needs no network.
export OMPI_MCA_ess_singleton_isolated=1 OMPI_MCA_btl=self OMPI_MCA_pml=ob1 TMPDIR="$work"
sed -n '/^mkdir mpi/,/mpirun/{s/mpirun -n 2//;p}' "$tests/../../docs/nvfortran.md" >recipe
passes sh -e recipe
