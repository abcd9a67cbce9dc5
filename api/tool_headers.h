/* The headers of a result that the device tools helped to make. Each has the tool's release. */
#pragma once

#define FLANG_RELEASE_HEADER "X-Flang"
#define PTXAS_RELEASE_HEADER "X-Ptxas"
