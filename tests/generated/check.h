/* Writes the Fortran of a cell. harness.f90 has the names that it takes for granted. */
#pragma once

#include <stdio.h>

#include "tests/generated/cell.h"

/* The procedure checkNUMBER, and in `other_file` any module that it uses. */
void write_check(FILE *file, FILE *other_file, const Cell *cell, unsigned long number);

/* The procedure that gives a use's right results: its statements, on a local variable. */
void write_model(FILE *file, const Use *use);
