/* Lets the emulated device change threads at each access to memory. It works on optimized code, so
 * the accesses are those that a GPU would make, and the optimizer is not hindered. */
#pragma once

#include "storage/blob.h"

/* Takes LLVM IR as LLVM prints it, and puts a call of acckiln_emu_access before each access.
 * Returns NULL when memory has run out. */
Blob *instrument_accesses(Str llvm_ir);
