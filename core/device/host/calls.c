/* Builds the runtime's calls and their arguments. */
#include "core/device/host/offload.h"
#include "core/dialect/fir/types.h"
#include "core/ir/symbol.h"
#include "core/pass/emit/call.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/llvm.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/query/fortran.h"

enum {
    DESCRIPTOR_HEADER_WORDS = 3,
    DESCRIPTOR_DIMENSION_WORDS = 3,
    DESCRIPTOR_ADDENDUM_WORDS = 2,
};

Value *emit_word(Builder *builder, int64_t number)
{
    return emit_int(builder, builder->context->types[TYPE_I64], number);
}

Value *emit_pointer_cast(Builder *builder, Value *pointer, Type *type)
{
    bool is_llvm = pointer->type->kind == KIND_LLVM_PTR && type->kind == KIND_LLVM_PTR;
    return is_llvm && pointer->type != type
               ? build_value(builder, OP_LLVM_ADDRSPACECAST, VALUES(pointer), type)
               : emit_convert(builder, pointer, type);
}

Value *emit_runtime_argument(Builder *builder, Value *value)
{
    Context *context = builder->context;
    Type *type = value->type, *word = context->types[TYPE_I64];
    if (fir_is_box(type))
        return emit_convert(
            builder, value,
            fir_wrap(context, KIND_FIR_BOX, INTERN(context, .kind = KIND_NONE_TYPE)));
    if (type->kind != KIND_INTEGER_TYPE && type->kind != KIND_INDEX_TYPE)
        return emit_pointer_cast(builder, value, llvm_pointer(context));
    if (type_signedness(type) != SIGNLESS)
        return emit_convert(builder, value, word);
    return emit_int_cast(builder, value, word, type == context->types[TYPE_I1] ? UNSIGNED : SIGNED);
}

Value *emit_runtime_call(Builder *builder, const char *name, Values arguments, Type *result)
{
    for (uint32_t i = 0; i < arguments.count; i++)
        arguments.items[i] = emit_runtime_argument(builder, arguments.items[i]);
    return emit_call(builder, str_from(name), arguments, result);
}

/* Each thread or task that runs such a region needs records of its own. */
static bool has_own_stack(const Op *op)
{
    static const char *const outlined[] = {"omp.parallel", "omp.target", "omp.task", "omp.teams"};
    for (size_t i = 0; op_is(op, OP_UNKNOWN) && i < COUNT_OF(outlined); i++)
        if (str_is(op->info->name, outlined[i]))
            return true;
    return op_has(op, TRAIT_ISOLATED);
}

Value *emit_record(Builder *builder, int64_t words)
{
    Context *context = builder->context;
    const Region *region = builder->block->region;
    while (!has_own_stack(region->op))
        region = region->op->block->region;
    Builder frame = builder_at_start(context, region->first, builder->origin);
    Value *record = build_value(&frame, OP_LLVM_ALLOCA, VALUES(emit_word(&frame, words)),
                                llvm_pointer(context));
    op_set_attr(record->def, SLOT_elem_type, context->types[TYPE_I64]);
    return record;
}

int64_t extend_record(Offload *offload, Value *record, int64_t words)
{
    Op *size = record->def->operands[0].value->def;
    int64_t had = op_attr_value(size, SLOT_value);
    op_set_attr(size, SLOT_value,
                attr_integer(offload->context, size->results[0].type, had + words));
    return had;
}

Value *emit_word_address(Builder *builder, Value *record, int64_t word)
{
    Context *context = builder->context;
    Value *address = build_value(builder, OP_LLVM_GETELEMENTPTR, VALUES(record), record->type);
    op_set_attr(address->def, SLOT_elem_type, context->types[TYPE_I64]);
    op_set_attr(address->def, SLOT_rawConstantIndices,
                attr_dense_array(context, context->types[TYPE_I32], &word, 1));
    return address;
}

Value *emit_string(Offload *offload, Builder *builder, Str text)
{
    char *ended = arena_alloc(offload->scratch, text.size + 1);
    if (text.size)
        memcpy(ended, text.data, text.size);
    Attr *string = attr_string(offload->context, (Str){ended, text.size + 1});
    Op *global = map_get(&offload->strings, string);
    if (!global) {
        Attr *name = symbol_fresh_name(offload->context, offload->module, STR("acckiln_bytes"));
        map_put(&offload->strings, string,
                global = emit_llvm_bytes(offload->context, offload->module, name, string,
                                         builder->origin));
    }
    return emit_llvm_address(builder, global);
}

Values emit_place(Offload *offload, Builder *builder)
{
    SourcePlace place = op_source_place(offload->context, builder->origin);
    Values values = {NEW_ARRAY(offload->scratch, Value *, 2), 2};
    values.items[0] = emit_string(offload, builder, place.file);
    values.items[1] = emit_word(builder, place.line);
    return values;
}

/* The address of the second element of an array at address 0. */
Value *emit_size_of(Builder *builder, Type *type)
{
    Context *context = builder->context;
    Type *array = INTERN(context, .kind = KIND_FIR_ARRAY, .ints = (int64_t[]){2}, .int_count = 1,
                         .type = fir_array_element(type));
    Value *null =
        build_value(builder, OP_FIR_ZERO_BITS, NO_VALUES, fir_wrap(context, KIND_FIR_REF, array));
    Value *second = build_value(builder, OP_FIR_COORDINATE_OF, VALUES(null, emit_index(builder, 1)),
                                fir_wrap(context, KIND_FIR_REF, array->type));
    op_set_attr(second->def, SLOT_baseType, null->type);
    Value *size = emit_convert(builder, second, context->types[TYPE_I64]);
    for (uint32_t i = 0; type->kind == KIND_FIR_ARRAY && i < type->int_count; i++)
        size = emit_binary(builder, OP_ARITH_MULI, size, emit_word(builder, type->ints[i]));
    return size;
}

int64_t descriptor_rank(const Type *box)
{
    const Type *object = fir_object_type(box->type);
    if (fir_is_assumed_rank(object))
        return MAX_RANK;
    return object->kind == KIND_FIR_ARRAY ? object->int_count : 0;
}

bool descriptor_has_addendum(const Type *box)
{
    uint32_t element = fir_scalar_type(box->type)->kind;
    return element == KIND_FIR_TYPE || element == KIND_NONE_TYPE;
}

int64_t descriptor_words(const Type *box)
{
    return DESCRIPTOR_HEADER_WORDS + DESCRIPTOR_DIMENSION_WORDS * descriptor_rank(box) +
           (descriptor_has_addendum(box) ? DESCRIPTOR_ADDENDUM_WORDS : 0);
}
