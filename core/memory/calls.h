/* What a call may do to memory, from the callee's body or else from its declaration. */
#pragma once

#include "core/memory/effects.h"

/* The numbers are masks of Effect. */
typedef struct Callee {
    const unsigned *arguments; /* NULL if the body is not known */
    uint32_t argument_count;
    unsigned outside;      /* on the variables that it can name */
    unsigned pointed;      /* through pointers, wherever it finds them */
    bool reaches_anything; /* "outside" is then any memory at all */
    bool ordered;          /* it may do more than use memory */
    bool is_supplied, is_pure_function;
} Callee;

const Callee *callee_of(Analysis *analysis, Op *call);
unsigned argument_effect(Analysis *analysis, const Callee *callee, const Use *use);

/* What the source calls the function. */
Str called_name(const Op *call);

/* Whether the function is one that the device supplies. */
bool is_supplied_function(const Op *function);
bool calls_supplied_function(Context *context, Op *op);
/* Whether flang's runtime computes a value for it. Threads must each make such a call for
 * themselves, because each frees the result. */
bool calls_intrinsic(const Op *op);
