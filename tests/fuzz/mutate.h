/* Changes MLIR text by whole words and lines, which the parser accepts far more often than changed
 * bytes, and so reaches the verifier and the passes. */
#pragma once

#include <stddef.h>

/* Returns the new size, at most `capacity`. */
size_t mutate_text(char *text, size_t size, size_t capacity, unsigned *seed);
