! flang drops `routine(name)` for a procedure with no interface.
! RUN: flang-22 -fc1 -fopenacc -emit-hlfir %s -o - | not grep acc.routine
! RUN: acckiln-flang -fc1 -emit-hlfir %s -o - | acckiln-opt --acc-repair-flang --acc-repair-flang | FileCheck %s --implicit-check-not=acckiln_ --implicit-check-not=unused
! CHECK: acc.routine @[[ROUTINE:.*]] func(@_QPbump) worker
! CHECK: func.func private @_QPbump(){{.*}}@[[ROUTINE]]
subroutine external_routines
  external bump, unused
  !$acc routine(bump) worker
  !$acc routine(unused) vector
  call bump
end subroutine
