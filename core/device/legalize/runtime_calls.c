/* Calls of flang's runtime. Those that depend on a type are expanded, and the others go to the
 * device library without their place in the source. */
#include "core/device/arrays/entities.h"
#include "core/device/arrays/expand.h"
#include "core/device/arrays/records.h"
#include "core/device/legalize/library.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/emit/scalar.h"

/* The arguments of a call, with the types that they had before flang cast them for the runtime. */
typedef struct Call {
    Legalizer *legalizer;
    Builder builder;
    Op *op;
    Value *result, *array, *other, *mask, *dim, *back, *copies;
    ReductionKind reduction;
} Call;

static Value *uncast(Value *value)
{
    bool is_cast = op_is(value->def, OP_FIR_CONVERT) &&
                   hlfir_element_type(value->type)->kind == KIND_NONE_TYPE;
    return is_cast ? value->def->operands[0].value : value;
}

static bool is_typed(const Value *value, bool is_address)
{
    const Type *box = is_address ? fir_pointee(value->type) : value->type;
    return box && fir_is_box(box) && hlfir_rank(value->type) <= MAX_RANK &&
           hlfir_element_type(value->type)->kind != KIND_NONE_TYPE &&
           !fir_is_assumed_rank(fir_object_type(value->type));
}

/* `roles` has a letter for each argument, and `.` for one that does not matter. */
static bool read_arguments(Call *call, const char *roles)
{
    static const char letters[] = "raomdbc";
    Value **places[] = {&call->result, &call->array, &call->other, &call->mask,
                        &call->dim,    &call->back,  &call->copies};
    if (call->op->operand_count != strlen(roles))
        return false;
    for (uint32_t i = 0; roles[i]; i++) {
        Value *value = uncast(call->op->operands[i].value);
        if (roles[i] == '.' || (roles[i] == 'm' && op_is(value->def, OP_FIR_ABSENT)))
            continue;
        if (strchr("dbc", roles[i]) ? value->type->kind != KIND_INTEGER_TYPE
                                    : !is_typed(value, roles[i] == 'r'))
            return false;
        *places[strchr(letters, roles[i]) - letters] = value;
    }
    return true;
}

static Value *emit_value(Call *call, Type *type)
{
    if (call->copies)
        return emit_spread(&call->legalizer->expander, &call->builder, type, call->array, call->dim,
                           call->copies);
    return emit_reduction(&call->legalizer->expander, &call->builder,
                          (Reduction){call->reduction, type, call->array, call->dim, call->mask,
                                      call->back, call->other});
}

/* flang reads the result through a descriptor, and then frees it. An array goes through an
 * hlfir.as_expr, which is replaced, so the descriptor need hold only the extents. */
static void deliver_result(Call *call)
{
    Builder *builder = &call->builder;
    Type *box = call->result->type->type, *stored = fir_object_type(box);
    OpList releases = {0};
    bool is_array = stored->kind == KIND_FIR_ARRAY;
    if (!find_releases(call->legalizer, call->result, &releases) || releases.count != 1 ||
        op_is(releases.items[0], OP_HLFIR_AS_EXPR) != is_array) {
        refuse(call->legalizer, call->op, "this intrinsic's result in this way");
        return;
    }
    Value *value = emit_value(call, is_array ? op_result(releases.items[0], 0)->type : stored);
    if (!value)
        return;
    Layout layout = emit_layout(&call->legalizer->expander, builder, value);
    Value *address = is_array ? build_value(builder, OP_FIR_ZERO_BITS, NO_VALUES, box->type)
                              : emit_temporary(builder, &layout);
    if (is_array) {
        replace_op(releases.items[0], value);
    } else {
        emit_store(builder, value, address);
        cancel_releases(call->legalizer, &releases);
    }
    Value *shape = emit_shape(builder, &layout.extents);
    emit_store(builder,
               emit_descriptor(builder, emit_convert(builder, address, box->type), shape,
                               layout.length, box),
               call->result);
}

static void expand_intrinsic(Call *call)
{
    if (call->result) {
        deliver_result(call);
    } else if (call->op->result_count == 1) {
        Value *value = emit_value(call, op_result(call->op, 0)->type);
        if (value)
            value_replace_uses(op_result(call->op, 0), value);
    }
}

static void expand_initialize(Call *call)
{
    emit_initialization(&call->legalizer->expander, &call->builder, call->array);
}

static void expand_destroy(Call *call)
{
    emit_destruction(&call->legalizer->expander, &call->builder, call->array);
}

/* The library has no descriptors of types, and an empty pointer needs none. */
static void expand_nullify(Call *call)
{
    Builder *builder = &call->builder;
    Type *box = call->result->type->type;
    Tuple extents = {.rank = hlfir_rank(box)};
    for (uint32_t i = 0; i < extents.rank; i++)
        extents.at[i] = emit_index(builder, 0);
    Value *null = build_value(builder, OP_FIR_ZERO_BITS, NO_VALUES, box->type);
    emit_store(builder, emit_descriptor(builder, null, emit_shape(builder, &extents), NULL, box),
               call->result);
}

/* A GPU keeps no IEEE flags. */
static void expand_exception(Call *call)
{
    if (call->op->result_count)
        value_replace_uses(op_result(call->op, 0), call->op->operands[0].value);
}

typedef struct Entry {
    const char *name; /* with `#` for a kind */
    const char *roles;
    void (*expand)(Call *call);
    ReductionKind reduction;
} Entry;

static const Entry entries[] = {
    {"IAll#", "a...m", expand_intrinsic, REDUCE_IALL},
    {"IAny#", "a...m", expand_intrinsic, REDUCE_IANY},
    {"IParity#", "a...m", expand_intrinsic, REDUCE_IPARITY},
    {"IAllDim", "rad..m", expand_intrinsic, REDUCE_IALL},
    {"IAnyDim", "rad..m", expand_intrinsic, REDUCE_IANY},
    {"IParityDim", "rad..m", expand_intrinsic, REDUCE_IPARITY},
    {"Parity", "a...", expand_intrinsic, REDUCE_PARITY},
    {"ParityDim", "rad..", expand_intrinsic, REDUCE_PARITY},
    {"Norm2_#", "a...", expand_intrinsic, REDUCE_NORM2},
    {"Norm2Dim", "rad..", expand_intrinsic, REDUCE_NORM2},
    {"Findloc", "rao...mb", expand_intrinsic, REDUCE_FINDLOC},
    {"FindlocDim", "rao.d..mb", expand_intrinsic, REDUCE_FINDLOC},
    {"Spread", "radc..", .expand = expand_intrinsic},
    {"Initialize", "a..", .expand = expand_initialize},
    {"Destroy", "a", .expand = expand_destroy},
    {"DestroyWithoutFinalization", "a", .expand = expand_destroy},
    {"PointerNullifyDerived", "r...", .expand = expand_nullify},
    {"MapException", ".", .expand = expand_exception},
    {"feraiseexcept", ".", .expand = expand_exception},
};

static const Entry *find_entry(Str name)
{
    Str stem = name;
    while (stem.size && stem.data[stem.size - 1] >= '0' && stem.data[stem.size - 1] <= '9')
        stem.size--;
    for (size_t i = 0; name.size && i < COUNT_OF(entries); i++) {
        Str known = str_from(entries[i].name);
        if (known.data[known.size - 1] == '#' ? str_equal(stem, (Str){known.data, known.size - 1})
                                              : str_equal(name, known))
            return &entries[i];
    }
    return NULL;
}

bool is_expanded_entry(Str entry)
{
    return find_entry(entry);
}

/* The path and line would tie the device's code to a folder, and to every line above it. */
static void blank_position(Builder *builder, Op *call)
{
    Type *text = fir_wrap(builder->context, KIND_FIR_REF, common_type(builder, TYPE_I8));
    for (uint32_t i = 0; i + 1 < call->operand_count; i++) {
        Use *file = &call->operands[i], *line = file + 1;
        if (file->value->type == text && line->value->type == common_type(builder, TYPE_I32)) {
            use_set(file, build_value(builder, OP_FIR_ZERO_BITS, NO_VALUES, text));
            use_set(line, emit_int(builder, line->value->type, 0));
        }
    }
}

/* The library allocates and frees bytes. This adds what their type asks for. */
static void complete_allocation(Legalizer *legalizer, Op *call, Str entry)
{
    bool frees = str_contains(entry, STR("Deallocate")) || str_is(entry, "MoveAlloc");
    bool has_source = str_contains(entry, STR("AllocateSource"));
    if ((!frees && !has_source && !str_is(entry, "AllocatableAllocate") &&
         !str_is(entry, "PointerAllocate")) ||
        call->operand_count < 2 || call->result_count != 1)
        return;
    Value *variable = uncast(call->operands[0].value), *source = uncast(call->operands[1].value);
    if (!is_typed(variable, true) || variable->type->type->kind == KIND_FIR_CLASS) {
        refuse(legalizer, call, "allocation of a polymorphic variable");
        return;
    }
    Type *type = hlfir_element_type(variable->type);
    if (type->kind != KIND_FIR_TYPE || (has_source && is_plain_data(&legalizer->expander, type)))
        return;

    Builder builder =
        frees ? builder_before(legalizer->context, call) : builder_after(legalizer->context, call);
    Value *target = emit_target(&builder, variable), *status = op_result(call, 0);
    Guard done = guard_begin(&builder,
                             frees ? emit_is_allocated(&builder, emit_box_address(&builder, target))
                                   : emit_compare(&builder, ARITH_CMPI_PREDICATE_EQ, status,
                                                  emit_int(&builder, status->type, 0)),
                             NO_VALUES);
    if (frees)
        emit_destruction(&legalizer->expander, &builder, target);
    else
        emit_initialization(&legalizer->expander, &builder, target);
    if (has_source && is_typed(source, false))
        emit_assignment(&legalizer->expander, &builder, target, source);
    guard_end(&builder, done, NO_VALUES);
}

/* Where an argument tells how large a result can be, the library gets a temporary to put it in. */
static void provide_result(Call *call, Str entry)
{
    bool is_transfer = str_is(entry, "Transfer"), is_pack = str_is(entry, "Pack");
    const char *roles = is_transfer                             ? "r.a.."
                        : is_pack                               ? "ra.m.."
                        : str_is(entry, "Unpack")               ? "r.a..."
                        : str_starts_with(entry, STR("Adjust")) ? "ra.."
                                                                : NULL;
    OpList releases = {0};
    if (!roles || !read_arguments(call, roles) || call->mask ||
        (is_transfer && hlfir_rank(call->array->type)))
        return;
    Builder *builder = &call->builder;
    Type *box = call->result->type->type, *element = hlfir_element_type(box);
    if (box->kind != KIND_FIR_BOX || owns_memory(&call->legalizer->expander, element) ||
        (element->kind == KIND_FIR_CHAR && !hlfir_character_kind(call->array->type)) ||
        !find_releases(call->legalizer, call->result, &releases))
        return;
    cancel_releases(call->legalizer, &releases);
    Layout layout = emit_layout(&call->legalizer->expander, builder, call->array);
    if (element->kind != KIND_FIR_CHAR)
        layout.element = element;
    Value *address =
        emit_convert(builder, temporary_address(emit_temporary(builder, &layout)), box->type);
    layout.extents.rank = hlfir_rank(box);
    for (uint32_t i = 0; i < layout.extents.rank; i++)
        layout.extents.at[i] = emit_index(builder, 0);
    emit_store(
        builder,
        emit_descriptor(builder, address, emit_shape(builder, &layout.extents), layout.length, box),
        call->result);
}

void expand_runtime_call(Legalizer *legalizer, Op *op)
{
    Str name = runtime_entry(external_callee(legalizer, op));
    const Entry *entry = find_entry(name);
    Call call = {legalizer, builder_before(legalizer->context, op), .op = op};
    if (!entry) {
        /* The other calls of a statement of output have its cookie where a file would be. */
        if (name.size && (!str_starts_with(name, STR("io")) || str_contains(name, STR("Begin"))))
            blank_position(&call.builder, op);
        provide_result(&call, name);
        complete_allocation(legalizer, op, name);
        return;
    }
    call.reduction = entry->reduction;
    if (read_arguments(&call, entry->roles))
        entry->expand(&call);
    else
        refuse(legalizer, op, "a variable whose type or rank is known only at run time");
    if (!op->result_count || !op_result(op, 0)->uses)
        op_erase(op);
}
