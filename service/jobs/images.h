/* Device images in the cache, filed under the kernel module's own digest. The value is the image, a
 * NUL, then what its kernels use as a JSON array. */
#pragma once

#include "service/jobs/catalog.h"
#include "toolchain/target_list.h"

Digest image_key(Team team, const Digest *kernels, const char *target, const Digest *identity);

/* Returns NULL when memory has run out. */
Blob *image_pack(const BuiltImage *image);

/* Fills `*result` if one toolchain's images for all the targets are in the cache. */
bool images_find(Catalog *catalog, Team team, const Digest *kernels, const TargetList *targets,
                 BuildResult *result);
