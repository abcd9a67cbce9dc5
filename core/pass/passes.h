/* The passes. Each is defined in the file of its name. */
#pragma once

#include "core/pass/pass.h"
