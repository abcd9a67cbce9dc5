/* Builds the constant tables of runtime/offload/abi.h. flang takes far longer over a call for each
 * clause, or a store for each argument, than the runtime takes over a table. */
#include "core/device/host/offload.h"
#include "core/ir/symbol.h"
#include "core/pass/emit/llvm.h"
#include "core/pass/emit/region.h"
#include "core/pass/emit/scalar.h"

static void table_add_bytes(Offload *offload, Table *table, Str bytes)
{
    for (size_t i = 0; i < bytes.size; i++)
        VEC_PUSH(offload->scratch, &table->bytes, bytes.data[i]);
}

void table_add(Offload *offload, Table *table, int64_t entry)
{
    int32_t narrow = (int32_t)entry;
    table_add_bytes(offload, table, (Str){(const char *)&narrow, sizeof narrow});
}

void table_begin_row(Offload *offload, Table *table)
{
    if (!table->rows++)
        table_add(offload, table, 0);
    memcpy(table->bytes.items, &table->rows, sizeof table->rows);
}

void table_add_name(Offload *offload, Table *table, Str name)
{
    table_add_bytes(offload, table,
                    (Str){name.data, name.size ? strnlen(name.data, name.size) : 0});
    table_add_bytes(offload, table, STR("\0"));
}

bool table_can_hold(const Value *number, int64_t *entry)
{
    return constant_int(number, entry) && *entry > NUMBER_PACKED && *entry <= INT32_MAX;
}

void table_add_number(Offload *offload, Table *table, Value *number)
{
    int64_t entry;
    if (table_can_hold(number, &entry)) {
        erase_if_dead(offload->scratch, number);
    } else {
        entry = NUMBER_GIVEN;
        VEC_PUSH(offload->scratch, &table->given, number);
    }
    table_add(offload, table, entry);
}

/* The func dialect has no variadic functions. */
static Op *variadic_function(Offload *offload, const char *name, Values fixed, const Op *origin)
{
    Context *context = offload->context;
    Attr *symbol = attr_string(context, str_from(name));
    Op *function = symbol_find(context, offload->module, symbol);
    if (function)
        return function;
    Type **inputs = NEW_ARRAY(offload->scratch, Type *, fixed.count);
    for (uint32_t i = 0; i < fixed.count; i++)
        inputs[i] = fixed.items[i]->type;
    Builder builder = builder_at_end(context, op_region(offload->module, 0)->first, origin);
    function = build_op(&builder, OP_LLVM_FUNC, NO_VALUES, NO_TYPES);
    op_set_attr(function, SLOT_sym_name, symbol);
    op_set_attr(function, SLOT_function_type,
                INTERN(context, .kind = KIND_LLVM_FUNC, .items = inputs, .count = fixed.count,
                       .type = INTERN(context, .kind = KIND_LLVM_VOID), .value = true));
    symbol_insert(context, offload->module, NULL, function);
    return function;
}

void emit_table_call(Offload *offload, Builder *builder, const char *name, Values first,
                     const Table *table)
{
    Context *context = offload->context;
    Values all = {NEW_ARRAY(offload->scratch, Value *, first.count + 1 + table->given.count),
                  first.count};
    memcpy(all.items, first.items, first.count * sizeof(Value *));
    all.items[all.count++] =
        emit_string(offload, builder, (Str){table->bytes.items, table->bytes.count});
    const Op *function = variadic_function(offload, name, all, builder->origin);
    VEC_FOR_EACH (value, &table->given)
        all.items[all.count++] = emit_runtime_argument(builder, *value);

    OpDraft draft = op_draft(OP_LLVM_CALL);
    draft_operands(&draft, SLOT_callee_operands, all);
    Op *call = build_draft(builder, &draft);
    op_set_attr(call, SLOT_callee, attr_symbol(context, symbol_name(function)));
    op_set_attr(call, SLOT_var_callee_type, op_attr(function, SLOT_function_type));
    op_set_attr(call, SLOT_op_bundle_sizes,
                attr_dense_array(context, context->types[TYPE_I32], NULL, 0));
}

void emit_listed_clauses(Offload *offload, Builder *builder, Value *directive)
{
    Table *table = &offload->listed;
    if (table->rows)
        emit_table_call(offload, builder, "acckiln_clauses", VALUES(directive), table);
    table->rows = 0;
    table->bytes.count = table->given.count = 0;
}
