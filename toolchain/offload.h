/* The stages of an offload, for the service and for acckiln-kernels alike:
 *
 *     core (EMIT_OFFLOAD) -> offload_divide -> tools, if there are kernels -> offload_embed
 *
 * The module is compiled once, and what follows only joins text. */
#pragma once

#include "core/base/diagnostic.h"
#include "toolchain/target_list.h"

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

/* Gives ptxas's figures as a remark at each kernel's construct. */
void offload_report_usage(const OffloadParts *parts, const TargetList *targets,
                          const BuiltImage *images,
                          void (*report)(void *user, const Diagnostic *diagnostic), void *user);
