/* The rewrite behind acc-erase-declarations. */
#pragma once

#include "core/pass/pass.h"

/* Returns false after an error for each OpenACC op that is left. */
bool erase_declarations(Pass *pass, Op *module);
