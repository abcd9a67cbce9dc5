OBJECTS = kinds.o kernels.o legacy.o main.o
FFLAGS = -O2 -Iinclude -MMD -MP

main: $(OBJECTS)
	$(FC) $(FFLAGS) $^ -o $@
%.o: %.f90
	$(FC) $(FFLAGS) -c $<
%.o: %.F90
	$(FC) $(FFLAGS) -c $<

-include $(OBJECTS:.o=.d)
