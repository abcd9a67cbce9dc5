/* The `(%a: type {attrs}, ...) -> (type {attrs}, ...)` of an op of the `function` family. */
#pragma once

#include "core/text/parser.h"
#include "core/text/printer.h"

typedef struct Signature {
    Type *type;      /* a builtin function type */
    RegionArgs args; /* empty if the arguments have no names */
    bool variadic;   /* it ended in `...` */
} Signature;

/* Sets arg_attrs and res_attrs. */
Signature parse_function_signature(Parser *parser, OpState *state, bool allow_variadic);
/* An optional region. */
void parse_function_body(Parser *parser, OpState *state, const Signature *signature);

void print_function_signature(Printer *printer, const Op *op, Types inputs, Types results,
                              bool variadic);
void print_function_body(Printer *printer, const Op *op);

/* That the entry block, arg_attrs and res_attrs fit these types. */
bool verify_function_signature(Context *context, const Op *op, Types inputs, Types results);
