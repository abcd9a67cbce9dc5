/* flang passes an internal procedure its host's automatic variables, in a tuple, but has it take
 * the address of those that are static: saved ones, the main program's, those in a common block or
 * a module. It would then miss a construct's copies of them. So the static variables of which a
 * construct may have a copy go into a second tuple, which host_link.h treats like the first. */
#include "core/dialect/acc/acc.h"
#include "core/dialect/fir/types.h"
#include "core/ir/symbol.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/emit/region.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/emit/slot.h"
#include "core/pass/query/captures.h"
#include "core/pass/query/fortran.h"
#include "core/pass/query/routines.h"
#include "core/pass/query/storage.h"
#include "core/pass/query/symbol_uses.h"
#include "core/pass/repair/repair.h"

/* A host procedure and its internal ones. */
typedef struct Family {
    Pass *pass;
    Map copied;     /* the names of the variables of which a construct may have a copy */
    Map is_linked;  /* a procedure that a construct calls, however indirectly */
    OpList linked;  /* those, which get the tuple as their last argument */
    OpList members; /* a declaration of each variable in the tuple */
    Map is_member;  /* by name */
    Type *tuple;
} Family;

typedef struct Families {
    Pass *pass;
    Map by_host;
    VEC(Family *) list;
} Families;

static Attr *host_of(const Op *function)
{
    return op_is(function, OP_FUNC_FUNC) ? dict_get(function->extra, FIR_HOST_SYMBOL) : NULL;
}

/* The one that the op calls, or takes the address of. */
static Op *internal_procedure(Context *context, Op *op)
{
    Op *callee = symbol_used_by(context, op);
    return host_of(callee) && function_has_body(callee) ? callee : NULL;
}

/* Choosing the procedures and the variables */

/* Returns their family, or NULL if the code uses no internal procedure. */
static Family *link_callees(Families *families, Op *code)
{
    Pass *pass = families->pass;
    Family *family = NULL;
    FOR_EACH_NESTED_OP (op, code) {
        Op *callee = internal_procedure(pass->context, op);
        if (!callee)
            continue;
        if (!(family = map_get(&families->by_host, host_of(callee)))) {
            family = NEW(pass->scratch, Family);
            *family = (Family){.pass = pass,
                               .copied.arena = pass->scratch,
                               .is_linked.arena = pass->scratch,
                               .is_member.arena = pass->scratch};
            map_put(&families->by_host, host_of(callee), family);
            VEC_PUSH(pass->scratch, &families->list, family);
        }
        if (!map_get(&family->is_linked, callee))
            VEC_PUSH(pass->scratch, &family->linked, callee);
        map_put(&family->is_linked, callee, callee);
    }
    return family;
}

static void note_copy(Family *family, Value *variable)
{
    Op *declare = declaration_of(variable);
    if (declare)
        map_put(&family->copied, op_attr(declare, SLOT_uniq_name), declare);
}

static void note_copies(Family *family, Op *construct)
{
    for (Op *op = construct; op; op = op_walk_next(op, construct))
        FOR_EACH_OPERAND (use, op_all_operands(op))
            if (acc_is_private_entry(use->value->def))
                note_copy(family, acc_entry_var(use->value->def));
    Captures captures = captures_of(family->pass->scratch, construct);
    VEC_FOR_EACH (capture, &captures.list)
        if ((*capture)->written && is_scalar_variable((*capture)->variable))
            note_copy(family, (*capture)->variable);
}

static bool declares_static(Context *context, Op *op)
{
    if (!op_is_declare(op))
        return false;
    Op *source = op->operands[0].value->def;
    while (op_is(source, OP_FIR_CONVERT) || op_is(source, OP_FIR_COORDINATE_OF))
        source = source->operands[0].value->def;
    return op_is(source, OP_FIR_ADDRESS_OF) && op_is_global(symbol_used_by(context, source));
}

static bool is_used_static(Context *context, Op *op)
{
    return declares_static(context, op) &&
           (op->results[0].uses || op->results[op->result_count - 1].uses);
}

static void choose_members(Family *family)
{
    Context *context = family->pass->context;
    VEC(Type *) types = {0};
    VEC_FOR_EACH (function, &family->linked) {
        FOR_EACH_OP (op, op_region(*function, 0)->first) {
            if (!is_used_static(context, op) ||
                !map_get(&family->copied, op_attr(op, SLOT_uniq_name)))
                continue;
            map_put(&family->copied, op_attr(op, SLOT_uniq_name), NULL);
            map_put(&family->is_member, op_attr(op, SLOT_uniq_name), op);
            VEC_PUSH(family->pass->scratch, &family->members, op);
            VEC_PUSH(family->pass->scratch, &types, op->operands[0].value->type);
        }
    }
    family->tuple =
        INTERN(context, .kind = KIND_TUPLE_TYPE, .items = types.items, .count = types.count);
}

/* Passing the tuple */

/* A static variable's declaration depends only on constants. */
static Op *clone_with_operands(Builder *builder, Op *op, Map *copies)
{
    FOR_EACH_OPERAND (use, op_all_operands(op))
        if (!map_get(copies, use->value))
            clone_with_operands(builder, use->value->def, copies);
    return build_clone(builder, op, copies);
}

/* Alias analysis must know that there is another way to the members, and to copies of them. */
static void mark_members(const Family *family, Op *function, int64_t attribute)
{
    FOR_EACH_NESTED_OP (op, function)
        if (op_is_declare(op) && map_get(&family->is_member, op_attr(op, SLOT_uniq_name)))
            op_set_attr(op, SLOT_fortran_attrs,
                        INTERN(family->pass->context, .kind = KIND_FIR_VAR_ATTRS,
                               .value = op_attr_value(op, SLOT_fortran_attrs) | attribute));
}

/* The function's declaration of each member. It gets those that it lacks. */
static Op **declare_members(const Family *family, Op *function)
{
    Pass *pass = family->pass;
    Block *entry = op_region(function, 0)->first;
    Map by_name = {.arena = pass->scratch}, copies = by_name;
    FOR_EACH_OP (op, entry)
        if (declares_static(pass->context, op) && !map_get(&by_name, op_attr(op, SLOT_uniq_name)))
            map_put(&by_name, op_attr(op, SLOT_uniq_name), op);
    Builder builder = builder_at_start(pass->context, entry, function);
    Op **declares = NEW_ARRAY(pass->scratch, Op *, family->members.count);
    for (uint32_t i = 0; i < family->members.count; i++) {
        Op *model = family->members.items[i],
           *own = map_get(&by_name, op_attr(model, SLOT_uniq_name));
        declares[i] = own ? own : clone_with_operands(&builder, model, &copies);
    }
    return declares;
}

static Value *emit_place(Builder *builder, Value *tuple, uint32_t member)
{
    Context *context = builder->context;
    Value *place =
        build_value(builder, OP_FIR_COORDINATE_OF,
                    VALUES(tuple, emit_int(builder, context->types[TYPE_I32], member)),
                    fir_wrap(context, KIND_FIR_LLVM_PTR, tuple->type->type->items[member]));
    op_set_attr(place->def, SLOT_baseType, tuple->type);
    return place;
}

/* For a function that is not linked, and so has the variables themselves. */
static Value *fill_tuple(const Family *family, Op *function)
{
    Pass *pass = family->pass;
    Op **declares = declare_members(family, function);
    Builder builder = builder_at_start(pass->context, op_region(function, 0)->first, function);
    Value *tuple = emit_stack_slot(&builder, family->tuple);
    mark_members(family, function, FIR_VAR_ATTRS_INTERNAL_ASSOC);
    Map copies = {.arena = pass->scratch};
    for (uint32_t i = 0; i < family->members.count; i++) {
        Op *address = clone_with_operands(&builder, declares[i]->operands[0].value->def, &copies);
        emit_store(&builder, emit_convert(&builder, op_result(address, 0), family->tuple->items[i]),
                   emit_place(&builder, tuple, i));
    }
    return tuple;
}

static Attrs with_last(Arena *arena, Attrs items, Attr *last)
{
    Attrs all = {NEW_ARRAY(arena, Attr *, items.count + 1), items.count + 1};
    for (uint32_t i = 0; i < all.count; i++)
        all.items[i] = i < items.count ? items.items[i] : last;
    return all;
}

static void extend_argument_attrs(Pass *pass, Op *op)
{
    Context *context = pass->context;
    if (op_attr(op, SLOT_arg_attrs))
        op_set_attr(
            op, SLOT_arg_attrs,
            attr_array(context, with_last(pass->scratch, attr_items(op_attr(op, SLOT_arg_attrs)),
                                          INTERN(context, .kind = KIND_DICT))));
}

static Value *receive_tuple(const Family *family, Op *function, Op **declares)
{
    Pass *pass = family->pass;
    Context *context = pass->context;
    Type *type = op_attr(function, SLOT_function_type);
    Value *tuple = block_add_arg(context, op_region(function, 0)->first,
                                 fir_wrap(context, KIND_FIR_REF, family->tuple), function);
    op_set_attr(function, SLOT_function_type,
                type_function(context, with_last(pass->scratch, function_inputs(type), tuple->type),
                              function_results(type)));
    extend_argument_attrs(pass, function);
    mark_members(family, function, FIR_VAR_ATTRS_HOST_ASSOC);
    for (uint32_t i = 0; i < family->members.count; i++) {
        Op *declare = declares[i];
        Value *original = declare->operands[0].value;
        const Attr *directive = explicit_declare(storage_global(context, original));
        if (directive)
            declare->extra = dict_set(context, declare->extra, ACC_DECLARE, (Attr *)directive);
        Builder builder = builder_before(context, declare);
        Value *address =
            emit_load(&builder, emit_place(&builder, tuple, i), family->tuple->items[i]);
        use_set(&declare->operands[0], emit_convert(&builder, address, original->type));
        declare_forget_storage(context, declare);
        erase_if_dead(pass->scratch, original);
    }
    return tuple;
}

static const Family *family_linking(const Families *families, const Op *function)
{
    const Family *family =
        host_of(function) ? map_get(&families->by_host, host_of(function)) : NULL;
    return family && family->members.count && map_get(&family->is_linked, function) ? family : NULL;
}

/* A procedure that is passed as an argument cannot be given the tuple. */
static void check_passed_procedures(const Families *families, Op *construct)
{
    Context *context = families->pass->context;
    FOR_EACH_NESTED_OP (op, construct) {
        Op *function = op_is(op, OP_FIR_ADDRESS_OF) ? symbol_used_by(context, op) : NULL;
        const Family *family = family_linking(families, function);
        for (Op *each = family ? op_region(function, 0)->first->first : NULL; each;
             each = each->next)
            if (is_used_static(context, each) &&
                map_get(&family->is_member, op_attr(each, SLOT_uniq_name)))
                error_at_op(context, op,
                            "this procedure would miss the construct's copy of '%.*s', a static "
                            "variable: call it here, instead of passing it",
                            STR_ARGS(variable_name(context, op_result(each, 0))));
    }
}

/* It must also keep its type, so that use gets a copy of it. */
static void copy_passed_procedures(const Families *families, Op *module)
{
    Pass *pass = families->pass;
    Context *context = pass->context;
    Map copies = {.arena = pass->scratch};
    FOR_EACH_NESTED_OP (op, module) {
        Op *function = op_is(op, OP_FIR_ADDRESS_OF) ? symbol_used_by(context, op) : NULL;
        if (!family_linking(families, function))
            continue;
        Op *copy = map_get(&copies, function);
        if (!copy) {
            Builder builder = builder_at_end(context, op_region(module, 0)->first, function);
            copy = build_clone(&builder, function, &(Map){.arena = pass->scratch});
            op_set_attr(copy, SLOT_sym_name,
                        symbol_fresh_name(context, module, symbol_name(function)->str));
            copy->extra = dict_set(context, copy->extra, ACC_ROUTINE_INFO, NULL);
            symbol_insert(context, module, NULL, copy);
            map_put(&copies, function, copy);
        }
        op_set_attr(op, SLOT_symbol, attr_symbol(context, symbol_name(copy)));
    }
}

/* Gives each call of a linked procedure the tuple of the function that it is in. */
static void pass_tuples(const Families *families, Op *function, Value *tuple)
{
    Pass *pass = families->pass;
    FOR_EACH_NESTED_OP (op, function) {
        const Family *family = op_is(op, OP_FIR_CALL)
                                   ? family_linking(families, symbol_used_by(pass->context, op))
                                   : NULL;
        if (!family)
            continue;
        tuple = tuple ? tuple : fill_tuple(family, function);
        ValueList arguments = {0};
        FOR_EACH_OPERAND (use, op_all_operands(op))
            VEC_PUSH(pass->scratch, &arguments, use->value);
        VEC_PUSH(pass->scratch, &arguments, tuple);
        op_set_operands(pass->context, op, SLOT_args, (Values){arguments.items, arguments.count});
        extend_argument_attrs(pass, op);
    }
}

void repair_saved_variables(Pass *pass, Op *module, OpList constructs)
{
    Families families = {.pass = pass, .by_host.arena = pass->scratch};
    VEC_FOR_EACH (construct, &constructs) {
        Family *family = link_callees(&families, *construct);
        if (family)
            note_copies(family, *construct);
    }
    bool has_members = false;
    VEC_FOR_EACH (family, &families.list) {
        for (uint32_t i = 0; i < (*family)->linked.count; i++)
            link_callees(&families, (*family)->linked.items[i]);
        choose_members(*family);
        has_members |= (*family)->members.count > 0;
    }
    if (!has_members)
        return;
    VEC_FOR_EACH (construct, &constructs)
        check_passed_procedures(&families, *construct);
    copy_passed_procedures(&families, module);

    /* The members' declarations serve as models, so they change last. */
    Map declares = {.arena = pass->scratch};
    Block *top = op_region(module, 0)->first;
    FOR_EACH_OP (function, top) {
        const Family *family = family_linking(&families, function);
        if (family)
            map_put(&declares, function, declare_members(family, function));
        else if (op_is_function(function))
            pass_tuples(&families, function, NULL);
    }
    FOR_EACH_OP (function, top)
        if (map_get(&declares, function))
            pass_tuples(&families, function,
                        receive_tuple(family_linking(&families, function), function,
                                      map_get(&declares, function)));
}
