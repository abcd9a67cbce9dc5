/* Calls whose first operand slot holds the arguments. Where an op may have a `callee` and has none,
 * the procedure comes before them. */
#pragma once

#include "core/text/printer.h"

bool call_is_indirect(const Op *op);
Uses call_arguments(const Op *op);
/* `(type {attrs}, ...) -> results` */
void print_call_signature(Printer *printer, Op *op);
