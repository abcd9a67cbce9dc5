/* Lets the threads of a warp take turns with the elements of their copies of an array, so that the
 * warp reaches one element of each in one access. That needs every use of the array to be a load or
 * a store of an element whose address expand_address works out. */
#include "core/device/kernel.h"
#include "core/device/legalize/addresses.h"
#include "core/device/legalize/legalizer.h"
#include "core/dialect/fir/types.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/query/sizes.h"
#include "core/pass/query/storage.h"

typedef struct Survey {
    Arena *scratch;
    ValueList pending; /* names of the array, of its sections and of its descriptor */
    Map seen;
    OpList elements;
    Op *choice; /* between the copy and spare memory, which is not interleaved */
} Survey;

static bool calls(const Op *op, Str name)
{
    const Attr *callee = op_attr(op, SLOT_callee);
    return callee && str_equal(symbol_leaf(callee)->str, name) && op->operand_count == 3 &&
           op->result_count == 1;
}

static void follow(Survey *survey, Value *name)
{
    if (!map_get(&survey->seen, name))
        VEC_PUSH(survey->scratch, &survey->pending, name);
    map_put(&survey->seen, name, name);
}

static bool is_only_accessed(const Value *element)
{
    FOR_EACH_USE (use, element)
        if (!op_is(use->op, OP_FIR_LOAD) && !op_is(use->op, OP_HLFIR_ASSIGN) &&
            !(op_is(use->op, OP_FIR_STORE) && use != use->op->operands))
            return false;
    return true;
}

static bool allows(Survey *survey, const Use *use)
{
    Op *op = use->op;
    const Value *name = use->value;
    if (calls(op, FITTING_COPY) && !survey->choice) {
        survey->choice = op;
        follow(survey, op_result(op, 0));
        return true;
    }
    if (op_is(op, OP_FIR_BOX_DIMS))
        return !op->results[2].uses;
    if (op_is(op, OP_FIR_RESULT) && op_is(op_parent(op), OP_FIR_IF))
        return !op_parent(op)->results[use - op->operands].uses;
    if (op_is(op, OP_HLFIR_DESIGNATE) && is_scalar_address(op->results[0].type)) {
        const Value *array = addressed_array(op);
        VEC_PUSH(survey->scratch, &survey->elements, op);
        return array && is_contiguous_array(array) && is_only_accessed(op->results);
    }
    if (op_is(op, OP_FIR_STORE)) {
        if (use != op->operands)
            return fir_is_box_address(name->type);
        /* The descriptor of an allocatable's copy, which nothing reallocates. */
        Value *slot = storage_root(op->operands[1].value);
        follow(survey, slot);
        return op_is(name->def, OP_FIR_EMBOX) && name->type->type->kind == KIND_FIR_HEAP &&
               op_is(slot->def, OP_FIR_ALLOCA);
    }
    bool renames = op->result_count && use == op->operands && storage_alias(op->results) &&
                   !op_is(name->def, OP_HLFIR_DESIGNATE) && !loses_address(op);
    if (!renames && !op_is(op, OP_HLFIR_DESIGNATE) &&
        !(op_is(op, OP_FIR_LOAD) && fir_is_box_address(name->type)))
        return false;
    for (uint32_t i = 0; i < op->result_count; i++)
        if (is_address_type(op->results[i].type))
            follow(survey, op_result(op, i));
    return true;
}

void interleave_copies(Legalizer *legalizer, Op *op)
{
    if (!calls(op, THREAD_COPY))
        return;
    Survey survey = {legalizer->scratch, .seen = {.arena = legalizer->scratch}};
    follow(&survey, op_result(op, 0));
    while (survey.pending.count) {
        const Value *name = survey.pending.items[--survey.pending.count];
        FOR_EACH_USE (use, name)
            if (!allows(&survey, use))
                return;
    }
    const Type *type = survey.elements.count ? survey.elements.items[0]->results[0].type : NULL;
    VEC_FOR_EACH (element, &survey.elements)
        if ((*element)->results[0].type != type)
            return;
    if (!type)
        return;
    int64_t size = storage_bytes(type->type, INT32_MAX);
    Builder builder = builder_before(legalizer->context, op);
    use_set(&op->operands[2], emit_int(&builder, op->operands[2].value->type, size));
    Value *stride = emit_index(&builder, size * INTERLEAVED);
    if (survey.choice) {
        builder = builder_before(legalizer->context, survey.choice);
        Value *fits = survey.choice->operands[2].value;
        fits = emit_compare(&builder, ARITH_CMPI_PREDICATE_NE, fits,
                            emit_int(&builder, fits->type, 0));
        stride = emit_select(&builder, fits, stride, emit_index(&builder, size));
    }
    VEC_FOR_EACH (element, &survey.elements)
        map_put(&legalizer->interleaved, *element, stride);
}
