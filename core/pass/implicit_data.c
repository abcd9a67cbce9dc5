/* Gives a clause to each variable that a compute construct uses without one, by section 2.6.2 of
 * OpenACC, and makes the construct's code use the clause's result. */
#include "core/dialect/acc/acc.h"
#include "core/dialect/fir/types.h"
#include "core/memory/place.h"
#include "core/pass/emit/component_clause.h"
#include "core/pass/emit/data_clause.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/host_link.h"
#include "core/pass/emit/region.h"
#include "core/pass/emit/scalar_recipe.h"
#include "core/pass/emit/section.h"
#include "core/pass/emit/visible_bounds.h"
#include "core/pass/flow/lost_sums.h"
#include "core/pass/passes.h"
#include "core/pass/query/captures.h"
#include "core/pass/query/storage.h"
#include "core/pass/query/symbol_uses.h"
#include "core/pass/query/used_components.h"

enum {
    OPTION_REDUCTION_COPY
};

typedef struct Mapper {
    Pass *pass;
    Op *module;
    VisibleData visible;
    Map recipes;
    ComponentClauses components;
    LostSums sums;
} Mapper;

typedef struct Construct {
    Op *op;
    const Attr *defaults; /* the `default` clause that is visible */
    Captures captures;
    bool has_calls;
    Map first_part; /* a capture, to the construct's first clause on a part of it */
    ValueList leading, trailing, firstprivates; /* data clauses to go before and after its own */
} Construct;

static Mapper new_mapper(Pass *pass, Op *module)
{
    return (Mapper){.pass = pass,
                    .module = module,
                    .visible = visible_data_empty(pass->context, pass->scratch),
                    .recipes = {.arena = pass->scratch},
                    .components = {.scratch = pass->scratch}};
}

static bool has_default(const Construct *construct, int64_t value)
{
    return construct->defaults && construct->defaults->value == value;
}

/* Components */

/* Makes the code reach a component that has a clause through that clause's variable. The record
 * then needs no clause, which would find it partly present. */
static bool use_mapped_components(Mapper *mapper, Op *user, int depth)
{
    if (!selected_component(user) || depth == MAX_STORAGE_STEPS)
        return false;
    Value *component = op_result(user, 0);
    VisibleMapping mapping = visible_mapping(&mapper->visible, component);
    const Op *entry = mapping.entry;
    /* Under a false `if` the record need not exist, and then its components have no address. */
    bool changed = entry && acc_entry_var(entry)->type == component->type &&
                   (op_has(mapping.clause->holder, TRAIT_ACC_COMPUTE) ||
                    !op_operand(mapping.clause->holder, SLOT_if_cond));
    if (changed)
        value_replace_uses(component, acc_entry_var(entry));
    FOR_EACH_USE (use, component)
        changed |= use_mapped_components(mapper, use->op, depth + 1);
    if (changed && !component->uses)
        op_erase(user);
    return changed;
}

static Captures find_captures(Mapper *mapper, Op *op)
{
    Captures captures =
        captures_with_host_variables(&mapper->visible, mapper->pass->scratch, op, true);
    bool changed = false;
    VEC_FOR_EACH (capture, &captures.list) {
        if (!mapper->visible.components.count || (*capture)->privatized ||
            visible_mapping(&mapper->visible, (*capture)->variable).access)
            continue;
        VEC_FOR_EACH (use, &(*capture)->uses)
            changed |= use_mapped_components(mapper, (*use)->op, 0);
    }
    return changed ? captures_of(mapper->pass->scratch, op) : captures;
}

/* A record must be mapped before its components, or they would not be attached to it. */
static void find_parts(Construct *construct)
{
    FOR_EACH_OPERAND (use, op_operands(construct->op, SLOT_data)) {
        Op *entry = use->value->def;
        Value *value = entry->block == construct->op->block ? acc_entry_var(entry) : NULL;
        for (int step = 0; step < MAX_STORAGE_STEPS && value; step++) {
            const Capture *capture = capture_find(&construct->captures, value);
            if (capture && !map_get(&construct->first_part, capture))
                map_put(&construct->first_part, capture, entry);
            value = storage_outer(value);
        }
    }
}

static void list_components(Mapper *mapper, const Construct *construct, const Capture *capture,
                            Op *entry)
{
    Context *context = mapper->pass->context;
    UsedComponents used =
        used_components(&mapper->visible, mapper->pass->scratch, capture, construct->has_calls);
    entry->extra = dict_set(context, entry->extra, ACC_COMPONENTS, used.items);
    if (used.is_unchanged)
        entry->extra = dict_set(context, entry->extra, ACC_UNCHANGED, attr_unit(context));
}

/* Sections */

static bool is_on_section(const VisibleClause *clause)
{
    return clause->value && op_has(clause->value->def, TRAIT_ACC_ENTRY) &&
           op_operands(clause->value->def, SLOT_bounds).count;
}

/* The code may use each section of a variable that a visible clause names, from `first` outwards,
 * and all through one address. That needs a clause of the construct for each. */
static void add_sections(Mapper *mapper, Construct *construct, const VisibleClause *first,
                         ImplicitClause clause)
{
    const VisibleClause *last = first;
    while (last && is_on_section(last))
        last = last->outer;
    /* Then all are within one copy. */
    if (last && last->value && !op_operand(last->holder, SLOT_if_cond) &&
        !op_is(last->value->def, OP_ACC_NOCREATE))
        return;
    Builder builder = builder_before(mapper->pass->context, construct->op);
    for (const VisibleClause *each = first; each != last; each = each->outer) {
        ImplicitClause section = clause;
        section.bounds = emit_visible_bounds(&builder, each, clause.variable);
        if (op_is(each->value->def, OP_ACC_NOCREATE))
            section.code = OP_ACC_NOCREATE;
        VEC_PUSH(mapper->pass->scratch, &construct->trailing,
                 op_result(emit_data_entry(&builder, &section, construct->op), 0));
    }
}

/* For the variables of which the construct's own clauses name sections. */
static void add_outer_sections(Mapper *mapper, Construct *construct)
{
    FOR_EACH_OPERAND (use, op_operands(construct->op, SLOT_data)) {
        const VisibleClause *clause = visible_mapping(&mapper->visible, use->value).clause;
        Op *entry = use->value->def;
        if (!clause || clause->value != use->value || op_attr_value(entry, SLOT_implicit))
            continue;
        while (clause && is_on_section(clause) && clause->holder == construct->op)
            clause = clause->outer;
        Value *variable = acc_entry_var(entry);
        add_sections(mapper, construct, clause && clause->holder != construct->op ? clause : NULL,
                     (ImplicitClause){OP_ACC_NOCREATE, 0, variable,
                                      variable_name(mapper->pass->context, variable), NO_VALUES});
    }
}

/* Choosing a clause */

static bool is_only_reduced(const Mapper *mapper, const Capture *capture)
{
    return capture->reduced && !capture->written && mapper->pass->options[OPTION_REDUCTION_COPY];
}

/* For a variable that is in no visible clause. Returns false after an error. */
static bool choose_clause(Mapper *mapper, const Construct *construct, const Capture *capture,
                          ImplicitClause *clause)
{
    Context *context = mapper->pass->context;
    Value *variable = capture->variable;
    Place place = place_of(context, variable);
    bool constant = place.is_constant;
    /* Its private clause is clause enough, so it need be neither named nor present. */
    if (capture->is_model && !capture->needs_data) {
        bool stays = fir_scalar_type(variable->type)->kind != KIND_FIR_TYPE &&
                     (construct->defaults || !variable_has_known_size(variable));
        clause->code = stays ? OP_ACC_NOCREATE : OP_ACC_COPYIN;
        clause->cause = stays ? 0 : ACC_DATA_CLAUSE_COPY;
        return true;
    }
    /* The record is only the way to components that have clauses. */
    if (visible_names_part(&mapper->visible, variable, NULL) && variable_has_known_size(variable)) {
        clause->code = OP_ACC_COPYIN;
        clause->cause = constant ? ACC_DATA_CLAUSE_COPYIN : ACC_DATA_CLAUSE_COPY;
        return true;
    }
    /* Neither a DO variable nor what flang adds to the source has to be named. */
    bool named = clause->name.size || !acc_is_mappable(variable->type) || !variable->def;
    /* flang does not show the `declare` of an equivalence in another file, and has checked it. */
    bool may_be_declared = place.is_equivalenced && place.origin == ORIGIN_GLOBAL;
    if (has_default(construct, ACC_DEFAULT_NONE) && named && !constant && !capture->do_variable &&
        !may_be_declared)
        return error_at_op(
            context, capture->uses.items[0]->op, "default(none) requires a data clause for %s",
            clause->name.size ? arena_format(&context->arena, "'%.*s'", STR_ARGS(clause->name)).data
                              : "a variable that is used here");

    bool scalar = is_scalar_variable(variable);
    clause->code = OP_ACC_COPYIN;
    if (scalar && is_only_reduced(mapper, capture))
        clause->cause = ACC_DATA_CLAUSE_REDUCTION;
    else if (is_unshared_scalar(&mapper->visible, construct->op, capture))
        clause->code = OP_ACC_FIRSTPRIVATE;
    else if (constant)
        clause->cause = ACC_DATA_CLAUSE_COPYIN;
    else if (!variable_has_known_size(variable) ||
             (!scalar && has_default(construct, ACC_DEFAULT_PRESENT)))
        clause->code = OP_ACC_PRESENT;
    else
        clause->cause = ACC_DATA_CLAUSE_COPY;
    if (clause->code == OP_ACC_FIRSTPRIVATE)
        warn_if_sum_is_lost(context, mapper->pass->scratch, &mapper->sums, construct->op, capture);
    return true;
}

/* Adding it */

/* The value that a clause names: a character's address, and otherwise the variable. */
static Value *clause_variable(const Capture *capture)
{
    Value *variable = capture->variable;
    if (variable->type->kind != KIND_FIR_BOXCHAR)
        return variable;
    bool has_address =
        op_is(variable->def, OP_HLFIR_DECLARE) && fir_is_reference(variable->def->results[1].type);
    return has_address ? op_result(variable->def, 1) : NULL;
}

static Op *emit_unboxchar(Builder *builder, Value *boxchar)
{
    Context *context = builder->context;
    Type *text = INTERN(context, .kind = KIND_FIR_CHAR, .value = fir_kind(boxchar->type),
                        .high = DYNAMIC_SIZE);
    return build_op(builder, OP_FIR_UNBOXCHAR, VALUES(boxchar),
                    TYPES(fir_wrap(context, KIND_FIR_REF, text), context->types[TYPE_INDEX]));
}

/* What stands for `host`, the other result of a declaration, given the clause's result. */
static Value *emit_other_form(Builder builder, Op *construct, Value *host, Value *device)
{
    Context *context = builder.context;
    if (host->type->kind == KIND_FIR_BOXCHAR) {
        Builder outside = builder_before(context, construct);
        Uses given = op_is_declare(host->def) ? op_operands(host->def, SLOT_typeparams) : (Uses){0};
        Value *length =
            given.count ? given.items[0].value : op_result(emit_unboxchar(&outside, host), 1);
        return build_value(&builder, OP_FIR_EMBOXCHAR, VALUES(device, length), host->type);
    }
    Variable variable;
    if (!fir_is_box(device->type) || fir_is_box(host->type) || !variable_of(host, &variable))
        return emit_convert(&builder, device, host->type);
    variable.value = device;
    Value *absent =
        variable.optional ? build_value(&builder, OP_FIR_ABSENT, NO_VALUES, host->type) : NULL;
    Guard guard = guard_begin(&builder, emit_is_present(&builder, &variable), VALUES(absent));
    Value *address = emit_convert(&builder, emit_box_address(&builder, device), host->type);
    guard_end(&builder, guard, (Values){&address, 1});
    return address;
}

static void use_clause(Context *context, Op *construct, const Capture *capture, Value *device)
{
    Value *other = NULL;
    VEC_FOR_EACH (use, &capture->uses) {
        Value *host = (*use)->value;
        /* In a loop that has a clause for the variable, `device` comes to mean the copy. */
        Builder builder =
            capture->privatized
                ? builder_before(context, (*use)->op)
                : builder_at_start(context, op_region(construct, 0)->first, construct);
        if (host->type != device->type && (!other || capture->privatized))
            other = emit_other_form(builder, construct, host, device);
        use_set(*use, host->type == device->type ? device : other);
    }
}

static bool add_clause(Mapper *mapper, Construct *construct, const Capture *capture)
{
    Context *context = mapper->pass->context;
    Arena *scratch = mapper->pass->scratch;
    VisibleMapping mapping = visible_mapping(&mapper->visible, capture->variable);
    ImplicitClause clause = {.code = mapping.access,
                             .cause = mapping.access == OP_ACC_COPYIN ? ACC_DATA_CLAUSE_COPY : 0,
                             .variable = clause_variable(capture),
                             .name = variable_name(context, capture->variable)};
    if (!mapping.access && !choose_clause(mapper, construct, capture, &clause))
        return false;

    Op *part = mapping.access ? NULL : map_get(&construct->first_part, capture);
    Builder builder = builder_before(context, part ? part : construct->op);
    if (!clause.variable)
        clause.variable = op_result(emit_unboxchar(&builder, capture->variable), 0);
    if (mapping.entry && !clause.name.size && op_attr(mapping.entry, SLOT_name))
        clause.name = op_attr(mapping.entry, SLOT_name)->str;
    if (mapping.clause) {
        clause.bounds = emit_visible_bounds(&builder, mapping.clause, clause.variable);
        if (clause.bounds.count && clause.code != OP_ACC_COPYIN && clause.code != OP_ACC_DEVICEPTR)
            add_sections(mapper, construct, mapping.clause->outer, clause);
    }
    if (!clause.bounds.count && clause.code != OP_ACC_DEVICEPTR)
        clause.bounds = emit_whole_bounds(&builder, clause.variable);

    Op *entry = emit_data_entry(&builder, &clause, part ? part : construct->op);
    if (clause.code == OP_ACC_PRESENT && !mapping.access &&
        has_default(construct, ACC_DEFAULT_PRESENT))
        entry->extra = dict_set(context, NULL, ACC_FROM_DEFAULT, attr_unit(context));
    else if (clause.code == OP_ACC_PRESENT || clause.code == OP_ACC_COPYIN)
        list_components(mapper, construct, capture, entry);
    ValueList *list = part ? &construct->leading : &construct->trailing;
    if (clause.code == OP_ACC_FIRSTPRIVATE) {
        op_set_attr(
            entry, SLOT_recipe,
            scalar_recipe(context, &mapper->recipes, mapper->module, entry, ACC_OPERATOR_NONE));
        list = &construct->firstprivates;
    }
    VEC_PUSH(scratch, list, op_result(entry, 0));
    use_clause(context, construct->op, capture, op_result(entry, 0));
    return true;
}

static bool map_capture(Mapper *mapper, Construct *construct, const Capture *capture)
{
    Context *context = mapper->pass->context;
    const Type *type = capture->variable->type;
    if (capture->clause) {
        Value *variable = acc_entry_var(capture->clause->def);
        bool has_same_type = variable->type == capture->clause->type;
        bool is_same_form = variable == clause_variable(capture);
        if (is_same_form && has_same_type)
            use_clause(context, construct->op, capture, capture->clause);
        /* flang names an optional array by its address, and code may use its descriptor. */
        if (is_same_form || capture->privatized || !fir_is_box(type) ||
            !op_has(capture->clause->def, TRAIT_ACC_ENTRY))
            return true;
    }
    if (!capture->accessed || op_has(capture->variable->def, TRAIT_ACC_ENTRY))
        return true;
    if (type->kind == KIND_MEMREF_TYPE && !acc_is_pointer_like(type))
        return error_at_op(context, capture->uses.items[0]->op,
                           "a compute construct cannot use a memref of unknown rank from outside");
    return add_clause(mapper, construct, capture);
}

static void surround_operands(Pass *pass, Op *op, SlotName slot, ValueList all, ValueList last)
{
    if (!all.count && !last.count)
        return;
    FOR_EACH_OPERAND (use, op_operands(op, slot))
        VEC_PUSH(pass->scratch, &all, use->value);
    VEC_FOR_EACH (value, &last)
        VEC_PUSH(pass->scratch, &all, *value);
    op_set_operands(pass->context, op, slot, (Values){all.items, all.count});
}

static void emit_exits(Builder *builder, ValueList clauses)
{
    while (clauses.count)
        emit_data_exit(builder, clauses.items[--clauses.count]->def);
}

/* If a variable is both private and in a data clause, flang's code may name the latter. */
static void prefer_private_copies(Mapper *mapper, Op *op)
{
    FOR_EACH_OPERAND (use, op_all_operands(op)) {
        const Op *entry = use->value->def;
        if (!acc_is_private_entry(entry) || op_is(entry, OP_ACC_REDUCTION) ||
            op_operands(entry, SLOT_bounds).count)
            continue;
        const VisibleClause *shared =
            visible_mapping(&mapper->visible, acc_entry_var(entry)).clause;
        if (!shared || shared->holder != op || shared->value->type != use->value->type)
            continue;
        FOR_EACH_USE (inner, shared->value)
            if (inner->op != op && op_contains(op, inner->op))
                use_set(inner, use->value);
    }
}

static bool map_construct(Mapper *mapper, Op *op, const Attr *defaults)
{
    Pass *pass = mapper->pass;
    prefer_private_copies(mapper, op);
    Construct construct = {op, defaults, find_captures(mapper, op),
                           .first_part = {.arena = pass->scratch}};
    FOR_EACH_NESTED_OP (nested, op)
        construct.has_calls |= op_is_call(nested) || op_is(nested, OP_FIR_DISPATCH);
    find_parts(&construct);
    add_outer_sections(mapper, &construct);
    bool succeeded = true;
    VEC_FOR_EACH (capture, &construct.captures.list)
        succeeded &= map_capture(mapper, &construct, *capture);

    Builder builder = builder_after(pass->context, op);
    emit_exits(&builder, construct.trailing);
    while (op_has(builder.before, TRAIT_ACC_EXIT))
        builder.before = builder.before->next;
    emit_exits(&builder, construct.leading);
    surround_operands(pass, op, SLOT_data, construct.leading, construct.trailing);
    surround_operands(pass, op, SLOT_firstprivates, (ValueList){0}, construct.firstprivates);
    return succeeded;
}

/* The walk */

static bool visit(Mapper *mapper, Op *op, const Attr *defaults);

static bool visit_regions(Mapper *mapper, Op *op, const Attr *defaults)
{
    bool succeeded = true;
    FOR_EACH_REGION (region, op) {
        uint32_t outer = mapper->visible.hidden.count;
        FOR_EACH_BLOCK (block, region) {
            uint32_t before_block = mapper->visible.hidden.count;
            FOR_EACH_OP (child, block)
                succeeded &= visit(mapper, child, defaults);
            /* Only a `declare` in the entry block is sure to have run in the other blocks. */
            if (block->prev)
                visible_data_restore(&mapper->visible, before_block);
        }
        visible_data_restore(&mapper->visible, outer);
    }
    return succeeded;
}

static bool visit(Mapper *mapper, Op *op, const Attr *defaults)
{
    uint32_t outer = mapper->visible.hidden.count;
    visible_data_note(&mapper->visible, op);
    if (op_has(op, TRAIT_ACC_ENTRY))
        unbind_moving_component(mapper->pass->context, &mapper->components, op);
    if (!op->region_count || op_is(op, OP_BUILTIN_MODULE))
        return true;
    if (op_has(op, TRAIT_ISOLATED) && (outer || defaults)) {
        Mapper apart = new_mapper(mapper->pass, mapper->module);
        return visit_regions(&apart, op, NULL);
    }
    if (op_attr(op, SLOT_defaultAttr))
        defaults = op_attr(op, SLOT_defaultAttr);
    bool succeeded = op_has(op, TRAIT_ACC_COMPUTE) ? map_construct(mapper, op, defaults)
                                                   : visit_regions(mapper, op, defaults);
    visible_data_restore(&mapper->visible, outer);
    return succeeded;
}

static bool run(Pass *pass, Op *module)
{
    Mapper mapper = new_mapper(pass, module);
    return visit_regions(&mapper, module, NULL);
}

const PassInfo acc_implicit_data = {
    .name = "acc-implicit-data",
    .summary = "Add data clauses for the variables that compute constructs use without one",
    .scope = PASS_ON_MODULE,
    .run = run,
    .needs = PASS_REPAIR_FLANG,
    .options =
        {{"enable-implicit-reduction-copy",
          "Copy a scalar that only loops' reductions change, instead of making it firstprivate",
          pass_flag_choices, true}},
};
