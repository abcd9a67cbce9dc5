/* The targets of branches. */
#pragma once

#include "core/text/parser.h"
#include "core/text/printer.h"

/* `^label(%a : type)`. Returns the number of operands. */
uint32_t parse_target(Parser *parser, OpState *state, SlotName slot);
void print_target(Printer *printer, const Op *op, uint32_t successor, Uses operands);
