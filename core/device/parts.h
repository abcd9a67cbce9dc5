/* Takes values apart into numbers and pointers, which is how they get from the host to a kernel and
 * from one thread to the others. */
#pragma once

#include "core/ir/builder.h"
#include "core/pass/query/fortran.h"

enum {
    MAX_PARTS = 3 * MAX_RANK + 4
};

typedef struct Part {
    Type *type;         /* i8, i16, i32, i64, f32, f64 or !llvm.ptr */
    const char *role;   /* as the manifest calls it */
    uint32_t dimension; /* from 1; 0 if the role has none */
} Part;

typedef struct Parts {
    uint32_t count;
    Part items[MAX_PARTS];
} Parts;

/* Scalars, addresses, descriptors of known rank and memrefs have. */
bool has_parts(Type *type);
/* Whether it is the address of a scalar that a kernel can take as an argument. */
bool is_passed_by_value(const Value *variable);
/* Returns false if there are none. */
bool parts_of(Context *context, Type *type, Parts *parts);

/* Both take a type that has parts. */
Values emit_split(Builder *builder, Value *value, Value *parts[static MAX_PARTS]);
Value *emit_join(Builder *builder, Type *type, Value *const *parts);

/* A polymorphic descriptor that has parts, with another type: see emit_dynamic_type. */
Value *emit_with_type(Builder *builder, Value *descriptor, Value *type);
/* On a fir.embox whose result goes on to that. */
#define ACCKILN_GETS_TYPE STR("acckiln.gets_type")

Value *emit_zero_part(Builder *builder, Type *type);

/* Between a part and an integer at least as wide. */
Value *emit_part_bits(Builder *builder, Value *part, Type *integer);
Value *emit_part_from_bits(Builder *builder, Value *bits, Type *type);
/* The integer type that is as wide as a part's. */
Type *part_integer(Context *context, const Type *type);

/* Whether two values that have parts differ in any bit. */
Value *emit_differs(Builder *builder, Value *left, Value *right);

/* The !llvm.ptr to the first element of anything that can_load_through accepts. */
Value *emit_raw_pointer(Builder *builder, Value *address);
