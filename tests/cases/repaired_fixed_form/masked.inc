	DO 20 CON CURRENT (I = 1:10,
C     between
	1 MOD(I, 2)
     $   .EQ. 0)
	  A(I) = I
20	CONTINUE
