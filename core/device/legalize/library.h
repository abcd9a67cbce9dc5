/* Which calls libdevice and the device library, in runtime/kernel/fortran, must answer. */
#pragma once

#include "core/device/legalize/legalizer.h"
#include "core/pass/query/library_names.h"

/* The name that a direct call calls, if the module does not define that function; otherwise empty.
 */
Str external_callee(Legalizer *legalizer, Op *op);

/* Whether the device library has this entry point of flang's runtime. */
bool library_has_entry(Str entry);
