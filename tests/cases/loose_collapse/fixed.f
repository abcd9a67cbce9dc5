! See main.f90.
      subroutine labelled(a, b)
      integer a(5,4), b(4), i, j, done
!$acc parallel loop collapse(2) private(done)
!$acc& copy(a, b)
      d o 10 i = 1, 4
      do 20 j = 1,
     &   5
      done = i
      a(j,i) = done * j
   20 continue
   10 b(i) = 2 * i
      end
