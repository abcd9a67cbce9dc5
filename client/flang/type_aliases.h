/* IR spells out a derived type with all of its components wherever it occurs, and the descriptors
 * of a few types can make 10 MB of that. flang would parse each occurrence anew. */
#pragma once

/* Takes a file of printed IR, and gives one in which each long type is spelled once, as an alias.
 */
int with_type_aliases(int ir);
