! What cannot be repaired gets one error at the user's line, and what is taken gets a warning.
! RUN: not acckiln-flang -cpp -fsyntax-only -DMISTAKE %s 2>&1 | FileCheck %s --check-prefix=MISTAKE --strict-whitespace
! RUN: not acckiln-flang -cpp -c -DARRAY %s -o %t.o 2>&1 | FileCheck %s --check-prefix=ARRAY
! RUN: not acckiln-flang -cpp -c -DSTRING %s -o %t.o 2>&1 | FileCheck %s --check-prefix=STRING --implicit-check-not=fir
! RUN: not acckiln-flang -cpp -c -DCRASH %s -o %t.o 2>&1 | FileCheck %s --check-prefix=CRASH --implicit-check-not=Stack
! RUN: acckiln-flang -cpp -c -DHABITS %s -o %t.o 2>&1 | FileCheck %s --check-prefix=HABITS --implicit-check-not=warning
! RUN: acckiln-flang -cpp -w -c -DHABITS %s -o %t.o 2>&1 | not grep .
subroutine messages(a, n, word, any)
  implicit none
  integer, parameter :: nine = 9
  integer :: a(9), n, i
  character(*) :: word
  class(*), optional :: any
  !$acc update self(a)
#if defined(MISTAKE)
  !$acc data copy(a)
  associate (N => a(1))
    ! MISTAKE: messages.f90:[[@LINE+3]]:11: error: 'n' is not a
    ! MISTAKE-NEXT: {{^}}            N(2) ! as written
    a(N) = N + &
          N(2) ! as written
  end associate
  !$acc end data
#elif defined(ARRAY)
  !$acc serial default(none)
  ! ARRAY: messages.f90:[[@LINE+1]]:3: error: default(none) requires a data clause for the array 'a'
  a = nine
  !$acc end serial
#elif defined(STRING)
  ! STRING: messages.f90:[[@LINE+1]]:30: error: flang cannot compile a string of assumed length in this directive; copy it
  !$acc host_data use_device(word)
  !$acc end host_data
#elif defined(CRASH)
  ! CRASH: messages.f90:[[@LINE+1]]:{{[0-9]+}}: error: flang cannot compile
  !$acc serial private(any)
  !$acc end serial
#elif defined(HABITS)
  ! HABITS-DAG: messages.f90:[[@LINE+1]]:9: warning: a data construct with no data clause
  !$acc data
  ! HABITS-DAG: messages.f90:[[@LINE+1]]:19: warning: OpenACC allows no stride
  !$acc data copy(a(::2))
  !$acc data present(a(1:9))
  ! HABITS-DAG: messages.f90:[[@LINE+1]]:14: warning: OpenACC allows no branch
  if (n < 0) return
  !$acc serial loop default(none)
  do i = 1, nine
    ! HABITS-DAG: messages.f90:[[@LINE+1]]:12: warning: default(none) requires a data clause for 'n'
    a(i) = n + n
  end do
  !$acc end data
  !$acc end data
  !$acc end data
#endif
  !$acc update device(a)
end subroutine
