/* Polymorphism. Device code knows a type by the host's address of its descriptor, which the runtime
 * stores in a variable of the module. A call that acc-resolve-bindings could not make direct is
 * looked up in a table, which the runtime makes from the addresses that each file exports. */
#include <stdlib.h>

#include "core/device/kernel.h"
#include "core/device/legalize/legalizer.h"
#include "core/device/parts.h"
#include "core/dialect/fir/types.h"
#include "core/ir/symbol.h"
#include "core/pass/emit/bound_calls.h"
#include "core/pass/emit/call.h"
#include "core/pass/emit/control.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/llvm.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/query/bindings.h"
#include "core/pass/query/routines.h"
#include "runtime/kernel/bindings.h"

static Attr *name_for(const Legalizer *legalizer, const char *prefix, Str symbol)
{
    return attr_string(legalizer->context,
                       arena_format(legalizer->scratch, "%s%.*s", prefix,
                                    STR_ARGS(plain_name(legalizer->scratch, symbol))));
}

static Value *emit_host_address(Legalizer *legalizer, Builder *builder, Type *type)
{
    Context *context = legalizer->context;
    Op *variable = runtime_pointer(legalizer, name_for(legalizer, "acckiln_type_", type->str),
                                   builder->origin);
    variable->extra = dict_set(context, variable->extra, ACCKILN_TYPE, type);
    Value *address =
        emit_load(builder, emit_llvm_address(builder, variable), context->types[TYPE_I64]);
    op_set_attr(address->def, SLOT_invariant, attr_unit(context));
    return address;
}

/* Whether the op makes a polymorphic descriptor, and takes the type from no other. */
static Type *type_given_by(const Op *op)
{
    if ((!op_is(op, OP_FIR_EMBOX) && !op_is(op, OP_FIR_REBOX) && !op_is(op, OP_FIR_CONVERT)) ||
        op->results[0].type->kind != KIND_FIR_CLASS || op_operand(op, SLOT_sourceBox) ||
        op->operands[0].value->type->kind == KIND_FIR_CLASS ||
        dict_get(op->extra, ACCKILN_GETS_TYPE) ||
        fir_is_assumed_rank(fir_object_type(op->results[0].type)))
        return NULL;
    Type *type = fir_scalar_type(op->operands[0].value->type);
    return type->kind == KIND_FIR_TYPE ? type : NULL;
}

static void give_type(Legalizer *legalizer, Op *op, Type *type)
{
    Builder builder = builder_before(legalizer->context, op);
    Value *untyped = op_result(build_clone(&builder, op, &(Map){.arena = legalizer->scratch}), 0);
    Value *address = emit_host_address(legalizer, &builder, type);
    value_replace_uses(op_result(op, 0), emit_with_type(&builder, untyped, address));
    op_erase(op);
}

static Value *emit_table_call(Legalizer *legalizer, Builder *builder, Value *type, Value *key)
{
    runtime_pointer(legalizer, attr_string(legalizer->context, STR(BINDING_TABLE_NAME)),
                    builder->origin);
    return emit_call(builder, STR("acckiln_look_up"), VALUES(type, key), type->type);
}

static void look_up(Legalizer *legalizer, Op *dispatch)
{
    Context *context = legalizer->context;
    BoundProcedure declared = declared_binding(context, legalizer->host, dispatch);
    if (!declared.type) {
        refuse(legalizer, dispatch, "a binding that no fir.type_info lists");
        return;
    }
    Builder builder = builder_before(context, dispatch);
    Type *word = context->types[TYPE_I64];
    Value *type = emit_dynamic_type(&builder, op_operand(dispatch, SLOT_object));
    Value *address =
        emit_table_call(legalizer, &builder, type, emit_int(&builder, word, declared.index));
    emit_call(&builder, STR("acckiln_require_binding"), VALUES(address), NULL);

    /* The object's operand makes room for the callee. */
    Values operands = values_of(legalizer->scratch, op_all_operands(dispatch));
    Types inputs = {NEW_ARRAY(legalizer->scratch, Type *, operands.count), operands.count - 1};
    for (uint32_t i = 0; i < inputs.count; i++)
        inputs.items[i] = operands.items[i + 1]->type;
    operands.items[0] =
        emit_convert(&builder, address,
                     type_function(context, inputs, result_types_of(legalizer->scratch, dispatch)));
    Op *call = emit_call_for(&builder, legalizer->scratch, dispatch, operands);
    for (uint32_t i = 0; i < call->result_count; i++)
        value_replace_uses(op_result(dispatch, i), op_result(call, i));
    op_erase(dispatch);
}

typedef struct TypeGuard {
    const Attr *tag;
    Block *target;
    uint32_t priority, number;
} TypeGuard;

static int by_falling_priority(const void *left, const void *right)
{
    const TypeGuard *a = left, *b = right;
    return a->priority != b->priority ? (a->priority < b->priority) - (a->priority > b->priority)
                                      : (int)a->number - (int)b->number;
}

static Value *emit_matches(Legalizer *legalizer, Builder *builder, Value *type, const Attr *tag)
{
    Value *named = emit_host_address(legalizer, builder, tag->type);
    if (tag->kind == KIND_FIR_TYPE_IS)
        return emit_compare(builder, ARITH_CMPI_PREDICATE_EQ, type, named);
    return emit_compare(builder, ARITH_CMPI_PREDICATE_NE,
                        emit_table_call(legalizer, builder, type, named),
                        emit_int(builder, type->type, 0));
}

/* TYPE IS comes first, then the nearest CLASS IS, and then the default. */
static void select_type(Legalizer *legalizer, Op *op)
{
    Context *context = legalizer->context;
    Attrs tags = attr_items(op_attr(op, SLOT_case_tags));
    TypeGuard *guards = NEW_ARRAY(legalizer->scratch, TypeGuard, tags.count);
    for (uint32_t i = 0; i < tags.count; i++) {
        const Attr *tag = tags.items[i];
        guards[i] = (TypeGuard){.tag = tag, .target = op_successors(op)[i], .number = i};
        if (guards[i].target->args.count ||
            (tag->kind != KIND_UNIT && (!tag->type || tag->type->kind != KIND_FIR_TYPE))) {
            refuse(legalizer, op, "SELECT TYPE with an intrinsic type");
            return;
        }
        if (tag->kind != KIND_UNIT)
            guards[i].priority = tag->kind == KIND_FIR_TYPE_IS
                                     ? UINT32_MAX
                                     : 1 + ancestor_count(context, legalizer->host, tag->type);
    }
    qsort(guards, tags.count, sizeof *guards, by_falling_priority);

    Builder builder = builder_at_end(context, op->block, op);
    Value *object = op_operand(op, SLOT_selector);
    op_erase(op);
    Value *type = emit_dynamic_type(&builder, object);
    for (uint32_t i = 0; i < tags.count; i++) {
        if (!guards[i].priority) {
            emit_jump(&builder, guards[i].target, NO_VALUES);
            return;
        }
        Block *next = block_create(context);
        region_insert(builder.block->region, builder.block, next);
        emit_branch(&builder, emit_matches(legalizer, &builder, type, guards[i].tag),
                    guards[i].target, next);
        builder.block = next;
    }
    build_op(&builder, OP_FIR_UNREACHABLE, NO_VALUES, NO_TYPES);
}

void legalize_polymorphism(Legalizer *legalizer, Op *op)
{
    Type *type = type_given_by(op);
    if (type) {
        give_type(legalizer, op, type);
    } else if (op_is(op, OP_FIR_DISPATCH)) {
        look_up(legalizer, op);
    } else if (op_is(op, OP_FIR_SELECT_TYPE)) {
        select_type(legalizer, op);
    } else if (op_is(op, OP_FIR_TYPE_DESC) && op_attr(op, SLOT_in_type)->kind == KIND_FIR_TYPE) {
        Builder builder = builder_before(legalizer->context, op);
        Value *address = emit_host_address(legalizer, &builder, op_attr(op, SLOT_in_type));
        value_replace_uses(op_result(op, 0), emit_convert(&builder, address, op->results[0].type));
        op_erase(op);
    }
}

static void export_address(const Legalizer *legalizer, const Op *function, Attr *host_name)
{
    Context *context = legalizer->context;
    Builder builder = builder_at_end(context, op_region(legalizer->module, 0)->first, function);
    Type *type = fir_wrap(context, KIND_FIR_REF, context->types[TYPE_I8]);
    Attr *name = name_for(legalizer, "acckiln_address_", host_name->str);
    Op *global = build_op(&builder, OP_FIR_GLOBAL, NO_VALUES, NO_TYPES);
    op_set_attr(global, SLOT_sym_name, name);
    op_set_attr(global, SLOT_symref, attr_symbol(context, name));
    op_set_attr(global, SLOT_type, type);
    op_set_attr(global, SLOT_linkName, attr_string(context, STR("weak")));
    global->extra = dict_set(context, NULL, ACCKILN_STANDS_FOR, host_name);
    symbol_insert(context, legalizer->module, NULL, global);

    builder.block = build_block(&builder, op_region(global, 0), NO_TYPES);
    Value *address =
        build_value(&builder, OP_FIR_ADDRESS_OF, NO_VALUES, op_attr(function, SLOT_function_type));
    op_set_attr(address->def, SLOT_symbol, attr_symbol(context, symbol_name(function)));
    build_op(&builder, OP_FIR_HAS_VALUE, VALUES(emit_convert(&builder, address, type)), NO_TYPES);
}

/* A submodule or an external procedure may be bound to a type that its file does not list. */
static bool takes_class(const Op *function)
{
    Types inputs = function_inputs(op_attr(function, SLOT_function_type));
    for (uint32_t i = 0; i < inputs.count; i++)
        if (inputs.items[i]->kind == KIND_FIR_CLASS)
            return true;
    return false;
}

void export_bindings(const Legalizer *legalizer)
{
    Context *context = legalizer->context;
    Map bound = bound_functions(context, legalizer->scratch, legalizer->host);
    bool looks_up =
        symbol_find(context, legalizer->module, attr_string(context, STR(BINDING_TABLE_NAME)));
    FOR_EACH_OP (op, op_region(legalizer->module, 0)->first) {
        if (!op_is(op, OP_FUNC_FUNC) || !function_has_body(op) ||
            (!looks_up && !dict_get(op->extra, ACCKILN_EXPORT)))
            continue;
        const Op *original = symbol_find(context, legalizer->host, symbol_name(op));
        const Attr *version = original ? function_specialization(original) : NULL;
        const Op *host = version ? symbol_find(context, legalizer->host, version->items[1]) : NULL;
        if (host && version->value == ACC_PAR_LEVEL_SEQ &&
            (map_get(&bound, host) || (takes_class(host) && dict_get(op->extra, ACCKILN_EXPORT))))
            export_address(legalizer, op, symbol_name(host));
    }
}
