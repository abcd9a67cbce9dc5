# make [FC=compiler] [FFLAGS=options]. Add -B after a change of either.
ifeq ($(origin FC),default)
FC = acckiln-flang
endif
FFLAGS ?= -O2

heat: plate.o solver.o heat.o
	$(FC) $(FFLAGS) $^ -o $@

%.o: %.f90
	$(FC) $(FFLAGS) -c $<

# A file is compiled after those whose modules it uses.
solver.o: plate.o
heat.o: plate.o solver.o

.PHONY: clean
clean:
	rm -f heat *.o *.mod
