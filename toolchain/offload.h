/* The stages of an offload, for the service and for acckiln-kernels alike:
 *
 *     core (EMIT_OFFLOAD) -> offload_divide -> tools, if there are kernels -> offload_embed
 *
 * The module is compiled once, and what follows only joins text. */
#pragma once

#include "toolchain/target_list.h"

#define IMAGE_SECTION ".rodata.acckiln_images" /* which holds the table alone */

typedef struct OffloadParts {
    Str kernels; /* empty if there is no device code */
    Str manifest;
    Str before_images, after_images; /* the host's module, if it was asked for */
} OffloadParts;

/* Takes the result of EMIT_OFFLOAD, or with `has_host` false of EMIT_KERNELS_AND_MANIFEST. Returns
 * false if a part is missing. */
bool offload_divide(Str result, bool has_host, OffloadParts *parts);

/* The host's module with an image for each target. With no device code `images` is NULL, and empty
 * ones tell the runtime what the program is built for. Returns NULL when memory has run out. */
Blob *offload_embed(const OffloadParts *parts, const TargetList *targets, const BuiltImage *images);

/* The way back, from such a module: to the text around the table, and to the table's bytes. They
 * give false or NULL if it has none. */
bool offload_find_table(Str module, OffloadParts *parts);
Blob *offload_read_table(Str module);
