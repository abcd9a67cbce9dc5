/* What the printer's files share with each other and not with dialects. */
#pragma once

#include "core/text/printer.h"

enum {
    PRINT_SLACK = 64, /* bytes that may be written past Printer.end */
    PRINT_FLUSH_SIZE = 56 << 10,
};

/* print_text.c */
void printer_init(Printer *printer, size_t capacity);
void printer_flush(Printer *printer);
/* Passes large text to the output without copying it. */
void print_large(Printer *printer, Str text);

static inline void printer_flush_if_full(Printer *printer)
{
    if (printer->at - printer->begin >= PRINT_FLUSH_SIZE)
        printer_flush(printer);
}

/* For text of at most PRINT_SLACK bytes. */
static inline char *printer_reserve(Printer *printer)
{
    if (printer->at >= printer->end)
        printer_make_room(printer, PRINT_SLACK);
    return printer->at;
}

/* print_attr.c */
/* The node itself, even if it has an alias. */
void print_unaliased(Printer *printer, Attr *attr);
void print_named_attr(Printer *printer, Str name, Attr *value);

/* print_location.c: `loc(...)`, in which nested locations may have aliases. */
void print_location(Printer *printer, const Attr *location);

/* print_number.c */
/* Returns whether it printed a float's bits in hex. */
bool print_scalar(Printer *printer, const Type *type, UnsignedWide bits);
/* Dense or sparse data, without its type. */
void print_elements(Printer *printer, const Attr *attr);
void print_dense_array_values(Printer *printer, const Attr *array);

/* resources.c */
void print_resources(Printer *printer);

/* print_names.c */
void name_module_values(Printer *printer, Op *module);
/* For an op directly in the module, just before it is printed, so that it is read only once from
 * memory. The generic form's names cannot wait like that, and are given with the module's. */
void name_values_inside(Printer *printer, const Op *op);
/* `%a, %b:2 = ` */
void print_result_names(Printer *printer, Op *op);

/* print_repeats.c */
typedef void OpPrinter(Printer *printer, Op *op);
/* Has the effect of `print`, which must be the same for all ops of one name. */
void print_or_repeat(Printer *printer, Op *op, OpPrinter *print);
/* While there is a recording, comes before each value's name. */
void record_hole(Printer *printer, const Value *value, size_t name_size);

/* print_format.c */
void print_format(Printer *printer, Op *op);
/* `<{...}>` and `{...}` of the generic form, each after a space. */
void print_properties(Printer *printer, const Op *op);
void print_discardable_attrs(Printer *printer, const Op *op);
