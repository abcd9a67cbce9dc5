/* Lists that the syntax of several dialects has. */
#pragma once

#include "core/text/parser.h"
#include "core/text/printer.h"

/* `4, %n` and then `close`. The numbers go in an array of i32 or i64, which has a gap for each
 * operand: the least number of its type. */
void parse_mixed_items(Parser *parser, OpState *state, SlotName operands, SlotName numbers,
                       char close);
void print_mixed_items(Printer *printer, Uses operands, const Attr *numbers);
/* That the array has `count` items, and a gap for each of the operands. */
bool verify_mixed_items(Context *context, const Op *op, SlotName operands, SlotName numbers,
                        uint32_t count);

/* `%arg = %value, ...)`. The arguments have no types yet. Returns how many. */
uint32_t parse_bindings(Parser *parser, OpState *state, SlotName slot, RegionArgs *args);
/* Gives the last arguments, and the operands bound to them, their types. */
void set_binding_types(Parser *parser, OpState *state, SlotName slot, RegionArgs *args,
                       Types types);
/* `opening`, the list and `)`, if there are any. They bind the last arguments of the block. */
void print_bindings(Printer *printer, const char *opening, const Block *block, Uses values);

/* An optional `-> type` or `-> (types)`, added as the results. They last until the next push. */
Types parse_arrow_types(Parser *parser, OpState *state);
