# A Make build, with the rebuilds that the -M options drive.
. "$(dirname "$0")/common.sh"

succeeds make FC=acckiln-flang
passes ./main
succeeds make -q FC=acckiln-flang

succeeds make -n -W include/size.h FC=acckiln-flang
says ' -c '
says ' -c main.F90'
succeeds make -n -W kinds.mod FC=acckiln-flang
says ' -c kernels.f90'
