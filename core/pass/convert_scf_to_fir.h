/* The rewrite behind convert-scf-to-fir. */
#pragma once

#include "core/pass/pass.h"

void use_fir_control_flow(Pass *pass, Op *function);
