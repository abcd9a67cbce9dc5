C     The repairs hold in fixed form, with tabs, CRLF, includes and capitals.
! flags: -fopenmp
      PROGRAM FIXED
      INTEGER A(10), N
      CHARACTER*4 WORD
      REAL*8 D1
      DATA WORD /4Hi t;/
      N = 0
C$    N = N +
C$   1 1
      D1 = 2
C$ACC DATA
C$ACC& COPYOUT(A)
      BLO CK
      INTEGERN
      REAL*8 D1
      DO10N=1,3
   10 D 1 = N                                                           SEQ00010
      IF (D1 .NE. 3.D0) STOP 1
      ENDBLOCK
*$ACC KERNELS
	A = 0
      INCLUDE 'masked.inc'
*$ACC END KERNELS
c$acc end data
      IF (N.NE.1.OR.D1.NE.2.OR.SUM(A).NE.30) STOP 2
C$ACC PARALLEL LOOP COLLAPSE(2) GANG
C$ACC+PRIVATE(WORD)
      DO 30 J = 1, 1
      DO 30 I = 1, 10
      WORD = 'a  b
     &c'
   30 A(I) = LEN_TRIM(WORD)
      IF (WORD .NE. 'i t;' .OR. SUM(A) .NE. 40) STOP 3
      WRITE (*, 40)
   40 FORMAT (1X,4HPASS)
      END
