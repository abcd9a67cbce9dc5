/* The reply of /v1/plan: what a request would run, and what else it needs. */
#pragma once

#include "api/request.h"

/* The request has been through `request_choose_passes`. */
Reply plan_reply(const CompileRequest *request, const ToolchainInfo *toolchains, size_t count);
