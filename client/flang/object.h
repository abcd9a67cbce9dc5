/* Device code joins an object after flang has made it, so that both can be built at once. flang
 * compiles an empty table of images, which has a section to itself. */
#pragma once

#include "storage/blob.h"

/* A copy of the ELF object in which that section holds `table`. */
Blob *object_with_images(Str object, Str table);
