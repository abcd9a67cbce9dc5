/* The ranges of counted loops. An op's first three operand slots are its bounds and steps. */
#pragma once

#include "core/text/parser.h"
#include "core/text/printer.h"

/* `%i = %lower to %upper step %step` */
void parse_loop_range(Parser *parser, OpState *state, RegionArgs *args);
void print_loop_range(Printer *printer, const Op *op);

/* `(%i, %j) = (%a, %b) to (%c, %d) step (%e, %f)` */
RegionArgs parse_loop_ranges(Parser *parser, OpState *state);
void print_loop_ranges(Printer *printer, const Op *op);
