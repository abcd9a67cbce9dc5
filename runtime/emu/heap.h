/* The heap from which kernels allocate. */
#pragma once

#include <stddef.h>

/* Allocations fail that would take the total past this. */
void heap_limit(size_t size);
