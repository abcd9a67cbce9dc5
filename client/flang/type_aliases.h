/* IR spells out a derived type with all of its components wherever it occurs, and the descriptors
 * of a few types can make 10 MB of that. flang would parse each occurrence anew. */
#pragma once

#include <stdio.h>

#include "core/base/str.h"

/* Copies printed IR, with each long type spelled once, as an alias. */
void print_with_type_aliases(Str ir, FILE *out);
