/* The reply of /v1/info. */
#pragma once

#include "api/reply.h"
#include "toolchain/build.h"

typedef struct InfoFigure {
    const char *name; /* NULL ends a list */
    double value;
} InfoFigure;

typedef struct Info {
    const Digest *compiler;
    const ToolchainInfo *toolchains;
    size_t toolchain_count;
    const InfoFigure *limits, *jobs, *cache;
} Info;

Reply info_reply(const Info *info);
