/* How the repairs of a source tell `acc-repair-flang` what flang would drop. */
#pragma once

/* Before the name of an external procedure: an empty subroutine that has its `routine` directive.
 */
#define ROUTINE_MARKER "acckiln_routine_"
