/* Asks the tools what they are and what they can build for. */
#pragma once

#include "toolchain/tool.h"

/* A tool that is missing or cannot start is a shortfall. Returns false only for trouble that may
 * pass, with the session's result failed. */
bool survey_tools(const Session *session, ToolchainInfo *info);
