/* In `parallel` and `serial` a module's scalar is shared if the module has a `declare` for it, and
 * firstprivate if not. flang's IR does not say which when another file has the module. So that file
 * defines a symbol for each `declare`, and this one asks whether the program has it.
 *
 * The construct gets a clause on either the variable, which is then present, or a copy of it. That
 * is all that a scalar needs if it is only read, or only written. One that is both may also need a
 * copy for each gang, so a second version of the construct runs when it has no `declare`.
 *
 * Versions multiply, so beyond a few the scalars go together. If only some of those are declared,
 * the construct runs in one thread, for which one copy is enough. */
#include "core/dialect/acc/acc.h"
#include "core/ir/symbol.h"
#include "core/pass/emit/control.h"
#include "core/pass/emit/data_clause.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/if_clause.h"
#include "core/pass/emit/llvm.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/emit/recast.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/emit/sink.h"
#include "core/pass/emit/slot.h"
#include "core/pass/query/captures.h"
#include "core/pass/query/fortran.h"
#include "core/pass/query/storage.h"
#include "core/pass/query/symbol_uses.h"
#include "core/pass/repair/repair.h"

enum {
    MOST_SEPARATE = 2 /* scalars of a construct, each of which doubles its versions */
};

typedef struct Finder {
    Pass *pass;
    VisibleData visible;
    OpList constructs;
    Map scalars; /* a construct, to its Scalars */
    Map numbered;
} Finder;

typedef struct Scalars {
    ValueList one_way;  /* only read, or only written */
    ValueList separate; /* with a version for each answer */
    ValueList together; /* with versions for when all, some and none are declared */
} Scalars;

static Str declare_symbol(Arena *arena, const Op *global)
{
    return arena_format(arena, "acc_declare:%.*s", STR_ARGS(symbol_name(global)->str));
}

static bool may_be_declared_elsewhere(const Op *global)
{
    const Attr *linkage = op_is(global, OP_FIR_GLOBAL) ? op_attr(global, SLOT_linkName) : NULL;
    return op_is(global, OP_FIR_GLOBAL) && !op_attr(global, SLOT_constant) &&
           !explicit_declare(global) &&
           (!global_has_value(global) || (linkage && str_is(linkage->str, "common")));
}

static void export_declare(Pass *pass, Op *module, const Op *global)
{
    Context *context = pass->context;
    Attr *name = attr_string(context, declare_symbol(pass->scratch, global));
    if (!symbol_find(context, module, name))
        llvm_set_linkage(context,
                         emit_llvm_global(context, module, name, context->types[TYPE_I8],
                                          OP_LLVM_MLIR_ZERO, global),
                         LLVM_LINKAGE_WEAK);
}

/* Finding the scalars */

static bool is_foreign(Finder *finder, const Op *construct, const Capture *capture)
{
    Value *variable = capture->variable;
    const Op *global = storage_global(finder->pass->context, variable);
    if (!op_is_declare(variable->def) || !capture->accessed || capture->do_variable ||
        (capture->reduced && !capture->written) || !may_be_declared_elsewhere(global))
        return false;
    /* A procedure's own common block has its `declare` in that procedure. */
    Str name = op_attr(variable->def, SLOT_uniq_name)->str;
    bool is_local = str_starts_with(name, STR("_Q")) && str_contains(name, STR("F"));
    return !(is_local && global_has_value(global)) &&
           is_unshared_scalar(&finder->visible, construct, capture);
}

/* Whether the construct's code can see a value that it has given to the scalar. */
static bool is_written_and_read(const Capture *capture)
{
    VEC_FOR_EACH (use, &capture->uses) {
        const Op *op = (*use)->op;
        bool is_atomic = (op_is(op, OP_ACC_ATOMIC_UPDATE) || op_is(op, OP_ACC_ATOMIC_WRITE)) &&
                         !op_is(op_parent(op), OP_ACC_ATOMIC_CAPTURE);
        if (!is_atomic && !(op_is(op, OP_HLFIR_ASSIGN) && use_slot(*use) == SLOT_lhs))
            return capture->written;
    }
    return false;
}

/* Such a scalar is unlikely to be declared, so it is not worth a version of its own. */
static bool is_temporary(const Capture *capture)
{
    const Use *first = capture->uses.items[0];
    const Op *outer = first->op;
    while (!op_is(outer, OP_ACC_LOOP) && !op_has(outer, TRAIT_ACC_COMPUTE))
        outer = op_parent(outer);
    return op_is(outer, OP_ACC_LOOP) && op_is(first->op, OP_HLFIR_ASSIGN) &&
           use_slot(first) == SLOT_lhs;
}

static void find_scalars(void *user, Op *construct)
{
    Finder *finder = user;
    if (!op_has(construct, TRAIT_ACC_COMPUTE))
        return;
    Arena *scratch = finder->pass->scratch;
    Captures captures = captures_of(scratch, construct);
    Scalars *scalars = NEW(scratch, Scalars);
    VEC_FOR_EACH (capture, &captures.list) {
        if (!is_foreign(finder, construct, *capture))
            continue;
        ValueList *list = !is_written_and_read(*capture) ? &scalars->one_way
                          : is_temporary(*capture) || scalars->separate.count == MOST_SEPARATE
                              ? &scalars->together
                              : &scalars->separate;
        VEC_PUSH(scratch, list, (*capture)->variable);
        if (!map_get(&finder->scalars, construct))
            VEC_PUSH(scratch, &finder->constructs, construct);
        map_put(&finder->scalars, construct, scalars);
    }
}

/* Changing the construct */

static Value *emit_is_declared(Pass *pass, Builder *builder, Value *variable)
{
    Str symbol = declare_symbol(pass->scratch, storage_global(pass->context, variable));
    return emit_is_allocated(builder, emit_weak_address(builder, symbol));
}

/* The code that works out the clauses must stay next to the construct: see sink.h. */
static Op *start_of_clauses(Op *op)
{
    while (op_has(op->prev, TRAIT_ACC_ENTRY) || (op->prev && op_only_evaluates(op->prev)))
        op = op->prev;
    return op;
}

/* Makes the construct use a copy of each scalar, or the scalar itself if it may be declared and is.
 */
static void rebind(Pass *pass, Op *construct, ValueList scalars, bool may_be_declared)
{
    Captures captures = scalars.count ? captures_of(pass->scratch, construct) : (Captures){0};
    Builder builder = builder_before(pass->context, construct);
    builder.before = start_of_clauses(construct);
    VEC_FOR_EACH (scalar, &scalars) {
        Value *original = *scalar, *storage = emit_stack_slot(&builder, original->type->type);
        emit_copy(&builder, original, storage);
        if (may_be_declared)
            storage = emit_select(&builder, emit_is_declared(pass, &builder, original), original,
                                  emit_convert(&builder, storage, original->type));
        Op *declare =
            emit_redeclaration(&builder, original->def, storage, &(Map){.arena = pass->scratch});
        VEC_FOR_EACH (use, &capture_find(&captures, original)->uses)
            use_set(*use, op_result(declare, (uint32_t)((*use)->value - original)));
        if (may_be_declared)
            add_data_clause(pass->context, construct, OP_ACC_COPYIN, 0, op_result(declare, 0),
                            NO_VALUES);
    }
}

/* Joins the answers for the scalars with the operator. The construct is left for when that gives
 * true, and a second version is returned. */
static Op *split(Finder *finder, Op *construct, ValueList scalars, OpCode join)
{
    Pass *pass = finder->pass;
    if (!map_get(&finder->numbered, construct->block))
        block_number_ops(construct->block);
    map_put(&finder->numbered, construct->block, construct);

    Builder builder = builder_before(pass->context, construct);
    Value *answer = NULL;
    VEC_FOR_EACH (scalar, &scalars) {
        Value *declared = emit_is_declared(pass, &builder, *scalar);
        answer = answer ? emit_binary(&builder, join, answer, declared) : declared;
    }
    Values condition = values_of(pass->scratch, op_operands(construct, SLOT_if_cond));
    op_set_operands(pass->context, construct, SLOT_if_cond, VALUES(answer));
    Op *branch = expand_if_clause(pass->context, pass->scratch, construct);
    op_set_operands(pass->context, construct, SLOT_if_cond, condition);
    sink_into_branch(pass->context, pass->scratch, branch);

    region_clone(pass->context, op_region(branch, 1), op_region(branch, 0),
                 &(Map){.arena = pass->scratch});
    Op *other = op_region(branch, 1)->first->first;
    while (!op_has(other, TRAIT_ACC_COMPUTE))
        other = other->next;
    return other;
}

static void add_versions(Finder *finder, Op *construct, Scalars rest);

static void add_version(Finder *finder, Op *construct, ValueList scalars, bool may_be_declared,
                        Scalars rest)
{
    rebind(finder->pass, construct, scalars, may_be_declared);
    add_versions(finder, construct, rest);
}

static void add_versions(Finder *finder, Op *construct, Scalars rest)
{
    ValueList next =
        rest.separate.count ? (ValueList){.items = rest.separate.items, .count = 1} : rest.together;
    if (!next.count) {
        rebind(finder->pass, construct, rest.one_way, true);
        return;
    }
    if (rest.separate.count) {
        rest.separate.items++;
        rest.separate.count--;
    } else {
        rest.together.count = 0;
    }
    add_version(finder, split(finder, construct, next, OP_ARITH_ORI), next, false, rest);
    if (next.count > 1 && op_is(construct, OP_ACC_PARALLEL)) {
        Op *mixed = split(finder, construct, next, OP_ARITH_ANDI);
        give_one_thread(finder->pass->context, mixed);
        add_version(finder, mixed, next, true, rest);
    }
    add_version(finder, construct, next, true, rest);
}

bool repair_module_scalars(Pass *pass, Op *module)
{
    Block *top = op_region(module, 0)->first;
    bool imports = false;
    FOR_EACH_OP (op, top) {
        imports |= may_be_declared_elsewhere(op);
        if (op_is(op, OP_FIR_GLOBAL) && !op_attr(op, SLOT_constant) && explicit_declare(op))
            export_declare(pass, module, op);
    }
    Map empty = {.arena = pass->scratch};
    Finder finder = {.pass = pass,
                     .visible = visible_data_empty(pass->context, pass->scratch),
                     .scalars = empty,
                     .numbered = empty};
    FOR_EACH_OP (op, top)
        if (imports && op_is_function(op))
            visible_data_walk(&finder.visible, op, find_scalars, &finder);
    VEC_FOR_EACH (construct, &finder.constructs)
        add_versions(&finder, *construct, *(Scalars *)map_get(&finder.scalars, *construct));
    return finder.constructs.count;
}
