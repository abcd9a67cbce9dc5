#include "core/pass/emit/data_clause.h"

#include "core/dialect/acc/acc.h"
#include "core/dialect/fir/types.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/query/fortran.h"
#include "core/pass/query/storage.h"

static Op *build_clause(Builder *builder, OpDraft *draft, const Op *async_like)
{
    Context *context = builder->context;
    draft_operands(draft, SLOT_async_values,
                   values_of(&context->arena, op_operands(async_like, SLOT_async_values)));
    Op *op = build_draft(builder, draft);
    op_set_attr(op, SLOT_asyncOperandsDeviceType,
                op_attr(async_like, SLOT_asyncOperandsDeviceType));
    op_set_attr(op, SLOT_asyncOnly, op_attr(async_like, SLOT_asyncOnly));
    op_set_attr(op, SLOT_implicit, attr_bool(context, true));
    return op;
}

static void set_cause(Context *context, Op *op, int64_t cause)
{
    op_set_attr(op, SLOT_dataClause, INTERN(context, .kind = KIND_ACC_DATA_CLAUSE, .value = cause));
}

Op *emit_data_entry(Builder *builder, const ImplicitClause *clause, const Op *async_like)
{
    Context *context = builder->context;
    Value *variable = clause->variable;
    Type *type = variable->type;
    OpDraft draft = op_draft(clause->code);
    draft.results = (Types){&type, 1};
    draft_operands(&draft, SLOT_var, (Values){&variable, 1});
    draft_operands(&draft, SLOT_bounds, clause->bounds);
    Op *entry = build_clause(builder, &draft, async_like);

    Type *stored = acc_is_pointer_like(type) ? acc_pointee(type) : type;
    op_set_attr(entry, SLOT_varType, stored ? stored : INTERN(context, .kind = KIND_NONE_TYPE));
    op_set_attr(entry, SLOT_name, attr_string(context, clause->name));
    if (clause->cause)
        set_cause(context, entry, clause->cause);
    return entry;
}

void emit_data_exit(Builder *builder, Op *entry)
{
    if (op_is(entry, OP_ACC_DEVICEPTR) || acc_is_private_entry(entry))
        return;
    Context *context = builder->context;
    int64_t cause = op_attr_value(entry, SLOT_dataClause);
    bool copies_back = cause == ACC_DATA_CLAUSE_COPY || cause == ACC_DATA_CLAUSE_REDUCTION;
    Value *device = op_result(entry, 0), *host = acc_entry_var(entry);
    OpDraft draft = op_draft(copies_back ? OP_ACC_COPYOUT : OP_ACC_DELETE);
    draft_operands(&draft, SLOT_acc_var, (Values){&device, 1});
    draft_operands(&draft, SLOT_bounds,
                   values_of(&context->arena, op_operands(entry, SLOT_bounds)));
    if (copies_back)
        draft_operands(&draft, SLOT_var, (Values){&host, 1});
    Op *exit = build_clause(builder, &draft, entry);
    if (copies_back)
        op_set_attr(exit, SLOT_varType, op_attr(entry, SLOT_varType));
    op_set_attr(exit, SLOT_name, op_attr(entry, SLOT_name));
    set_cause(context, exit, copies_back ? ACC_DATA_CLAUSE_COPY : cause);
}

void find_extents(const Variable *variable, Value *extents[MAX_RANK])
{
    const Op *op = variable->value->def;
    bool allocates = op_is(op, OP_FIR_ALLOCA) || op_is(op, OP_FIR_ALLOCMEM);
    Uses given = allocates ? op_operands(op, SLOT_shape) : (Uses){0};
    const Value *shape = variable->declare ? op_operand(op, SLOT_shape) : NULL;
    bool shifted = shape && op_is(shape->def, OP_FIR_SHAPE_SHIFT);
    if (shifted || (shape && op_is(shape->def, OP_FIR_SHAPE)))
        given = op_all_operands(shape->def);

    for (uint32_t i = 0, dynamic = 0; i < variable->array->int_count; i++) {
        uint32_t at = allocates ? dynamic : shifted ? 2 * i + 1 : i;
        bool unknown = variable->array->ints[i] == DYNAMIC_SIZE;
        extents[i] = unknown && at < given.count ? given.items[at].value : NULL;
        dynamic += unknown;
    }
}

static bool is_assumed_size(const Value *extent)
{
    int64_t number;
    return op_is(extent->def, OP_FIR_ASSUMED_SIZE_EXTENT) ||
           (constant_int(extent, &number) && number == -1);
}

bool variable_has_known_size(Value *value)
{
    Variable variable;
    Value *extents[MAX_RANK];
    if (!variable_of(value, &variable) || !variable.array)
        return value->type->kind != KIND_LLVM_PTR;
    if (fir_is_assumed_rank(variable.array) || variable.array->int_count > MAX_RANK)
        return variable.boxed;
    find_extents(&variable, extents);
    for (uint32_t i = 0; i < variable.array->int_count; i++) {
        bool unknown = variable.array->ints[i] == DYNAMIC_SIZE && !variable.boxed;
        if (extents[i] ? is_assumed_size(extents[i]) : unknown)
            return false;
    }
    return true;
}

Values emit_whole_bounds(Builder *builder, Value *value)
{
    Context *context = builder->context;
    Variable variable;
    Value *extents[MAX_RANK];
    if (!variable_of(value, &variable) || variable.boxed || !variable.array ||
        !fir_has_dynamic_shape(variable.array) || !variable_has_known_size(value))
        return NO_VALUES;
    find_extents(&variable, extents);
    uint32_t rank = variable.array->int_count;
    Values bounds = {NEW_ARRAY(&context->arena, Value *, rank), rank};
    Type *type = INTERN(context, .kind = KIND_ACC_DATA_BOUNDS_TY);
    Value *zero = emit_index(builder, 0), *one = emit_index(builder, 1);
    for (uint32_t i = 0; i < rank; i++) {
        Value *extent = extents[i] ? emit_convert(builder, extents[i], zero->type)
                                   : emit_index(builder, variable.array->ints[i]);
        Value *last = emit_offset(builder, extent, -1);
        OpDraft draft = op_draft(OP_ACC_BOUNDS);
        draft.results = (Types){&type, 1};
        draft_operands(&draft, SLOT_lowerbound, (Values){&zero, 1});
        draft_operands(&draft, SLOT_upperbound, (Values){&last, 1});
        draft_operands(&draft, SLOT_extent, (Values){&extent, 1});
        draft_operands(&draft, SLOT_stride, (Values){&one, 1});
        draft_operands(&draft, SLOT_start, (Values){&one, 1});
        bounds.items[i] = op_result(build_draft(builder, &draft), 0);
    }
    return bounds;
}

Value *add_data_clause(Context *context, Op *construct, OpCode code, int64_t cause, Value *variable,
                       Values bounds)
{
    Builder before = builder_before(context, construct), after = builder_after(context, construct);
    ImplicitClause clause = {code, cause, variable, variable_name(context, variable),
                             bounds.count ? bounds : emit_whole_bounds(&before, variable)};
    Op *entry = emit_data_entry(&before, &clause, construct);
    if (code != OP_ACC_FIRSTPRIVATE_MAP)
        emit_data_exit(&after, entry);

    Uses old = op_operands(construct, SLOT_data);
    Values data = {NEW_ARRAY(&context->arena, Value *, old.count + 1), old.count + 1};
    for (uint32_t i = 0; i < old.count; i++)
        data.items[i] = old.items[i].value;
    data.items[old.count] = op_result(entry, 0);
    op_set_operands(context, construct, SLOT_data, data);
    return op_result(entry, 0);
}

Op *data_exit_of(const Op *entry, OpCode code)
{
    FOR_EACH_USE (use, &entry->results[0])
        if (op_is(use->op, code) && use_slot(use) == SLOT_acc_var)
            return use->op;
    return NULL;
}
