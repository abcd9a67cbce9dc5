/* Tells builds of flang apart without starting one. */
#pragma once

#include <stdbool.h>

typedef struct FlangBuild {
    char text[2 * 64 + 1];
} FlangBuild;

/* The GNU build ID of the program, in hexadecimal; empty if it has none. */
FlangBuild flang_build(const char *path);
