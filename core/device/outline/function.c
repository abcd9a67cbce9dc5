/* Builds a kernel's function: parameters for what its construct uses from outside, code that makes
 * those values again from their parts, and a copy of the construct.
 *
 * Descriptors arrive as numbers, so that a launch copies none and a loop loads none. */
#include "core/device/arrays/expand.h"
#include "core/device/outline/outline.h"
#include "core/device/parts.h"
#include "core/dialect/acc/acc.h"
#include "core/dialect/fir/types.h"
#include "core/ir/symbol.h"
#include "core/pass/emit/call.h"
#include "core/pass/emit/control.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/host_link.h"
#include "core/pass/emit/llvm.h"
#include "core/pass/emit/pointer.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/emit/slot.h"
#include "core/pass/lower/lowering.h"
#include "core/pass/query/storage.h"
#include "core/pass/query/symbol_uses.h"
#include "core/text/printer.h"

enum {
    MOST_CONSTANT_DEPTH = 8,
};

typedef struct Importer {
    Context *context;
    Arena *scratch;
    Outline *outline;
    Builder builder;
    Map copies;
    Map used;   /* the values from outside that the construct's code names */
    Map wanted; /* the host's scalars whose values the kernel reads */

    Parameter label; /* what the next plain value is, if that is known */
    bool failed;
} Importer;

static Str name_of(Context *context, Value *value)
{
    for (int step = 0; step < MAX_STORAGE_STEPS && value->def; step++) {
        Op *op = value->def;
        const Attr *given = op_has(op, TRAIT_ACC_ENTRY) ? op_attr(op, SLOT_name) : NULL;
        Str name = given && given->str.size ? given->str : variable_name(context, value);
        bool follows =
            op_has(op, TRAIT_ACC_ENTRY) || op_is(op, OP_FIR_LOAD) || op_is(op, OP_FIR_CONVERT);
        if (name.size || !follows)
            return name;
        value = op->operands[0].value;
    }
    const Block *block = value_block(value);
    for (uint32_t i = 0; !value->def && op_is_function(block->region->op) && i < block->args.count;
         i++)
        if (block_arg(block, i) == value)
            return arena_format(&context->arena, "arg%u", i);
    return STR("");
}

static Value *add_parameter(Importer *importer, Str variable, Part part)
{
    Context *context = importer->context;
    Parameter parameter = {part.type, variable, str_from(part.role), part.dimension, false};
    if (importer->label.role.size)
        parameter = (Parameter){part.type, importer->label.variable, importer->label.role,
                                importer->label.dimension, false};
    VEC_PUSH(importer->scratch, &importer->outline->parameters, parameter);
    return block_add_arg(context, importer->builder.block, part.type, importer->builder.origin);
}

static Value *refuse(Importer *importer, Value *host)
{
    Str name = name_of(importer->context, host);
    error_at_op(importer->context, importer->outline->construct,
                "a kernel cannot take %s%.*s%s, of type '%s'", name.size ? "'" : "a value",
                STR_ARGS(name), name.size ? "'" : "", attr_text(importer->context, host->type));
    importer->failed = true;
    return build_value(&importer->builder, OP_FIR_UNDEFINED, NO_VALUES, host->type);
}

static Value *emit_holder(Builder *builder, Value *value, Value *host)
{
    Value *slot = emit_slot_like(builder, host->type, value->type);
    if (!fir_is_box(value->type))
        slot = emit_storage_for(builder, slot, host);
    emit_store(builder, value, slot);
    return emit_convert(builder, slot, host->type);
}

static Value *emit_newest(Builder *builder, Value *device, Value *value)
{
    Op *is_present = if_begin(builder, emit_is_allocated(builder, device), (Values){&value, 1});
    value = emit_load(builder, device, value->type);
    if_end(builder, is_present, (Values){&value, 1});
    return value;
}

/* Returns a value of the host's type, or with PASS_ADDRESS an !llvm.ptr. */
static Value *receive(Importer *importer, Value *host, Passing passing)
{
    Context *context = importer->context;
    Builder *builder = &importer->builder;
    bool loads = passing == PASS_LOADED || passing == PASS_NEWEST;
    Type *type = loads                     ? host->type->type
                 : passing == PASS_ADDRESS ? llvm_pointer(context)
                                           : host->type;
    Parts parts;
    if (!parts_of(context, type, &parts))
        return refuse(importer, host);
    Variable variable;
    /* A plain address is null if it is absent. */
    bool optional = variable_of(host, &variable) && variable.optional &&
                    (passing != PASS_VALUE || fir_is_box(host->type));
    VEC_PUSH(importer->scratch, &importer->outline->inputs,
             (Input){host, passing, optional, importer->outline->parameters.count});

    Str name = name_of(context, host);
    Value *device =
        passing == PASS_NEWEST
            ? add_parameter(importer, name, (Part){llvm_pointer(context), "address_or_null", 0})
            : NULL;
    Value *values[MAX_PARTS];
    for (uint32_t i = 0; i < parts.count; i++)
        values[i] = add_parameter(importer, name, parts.items[i]);
    Value *value = emit_join(builder, type, values);
    if (device)
        value = emit_newest(builder, emit_convert(builder, device, host->type), value);
    if (loads)
        value = emit_holder(builder, value, host);
    if (!optional)
        return value;
    Value *flag = add_parameter(importer, name, (Part){context->types[TYPE_I8], "present", 0});
    if (passing == PASS_ADDRESS)
        return value;
    return emit_select(builder, emit_int_cast(builder, flag, context->types[TYPE_I1], UNSIGNED),
                       value, build_value(builder, OP_FIR_ABSENT, NO_VALUES, value->type));
}

static Value *bring(Importer *importer, Value *host);

static Op *make_again(Importer *importer, Op *op)
{
    FOR_EACH_OPERAND (use, op_all_operands(op))
        if (use_slot(use) != SLOT_async_values)
            bring(importer, use->value);
    Op *copy = build_clone(&importer->builder, op, &importer->copies);
    if (op_operands(copy, SLOT_async_values).count) {
        op_set_operands(importer->context, copy, SLOT_async_values, NO_VALUES);
        op_set_attr(copy, SLOT_asyncOperandsDeviceType, NULL);
    }
    return copy;
}

/* Brings what a declaration says of its variable's size, and tells the manifest whose that is. */
static void bring_sizes(Importer *importer, const Op *declare, Str name)
{
    Value *shape = op_operand(declare, SLOT_shape);
    bool has_bounds = shape && !op_is(shape->def, OP_FIR_SHAPE);
    bool has_extents = shape && !op_is(shape->def, OP_FIR_SHIFT);
    for (uint32_t i = 0; shape && shape->def && i < shape->def->operand_count; i++) {
        bool both = has_bounds && has_extents;
        importer->label =
            (Parameter){.variable = name,
                        .role = has_bounds && !(both && i % 2) ? STR("lower_bound") : STR("extent"),
                        .dimension = (both ? i / 2 : i) + 1};
        if (!is_address_type(shape->def->operands[i].value->type))
            bring(importer, shape->def->operands[i].value);
    }
    importer->label = (Parameter){.variable = name, .role = STR("length")};
    FOR_EACH_OPERAND (use, op_operands(declare, SLOT_typeparams))
        bring(importer, use->value);
    importer->label = (Parameter){0};
    if (shape)
        bring(importer, shape);
}

/* The descriptor of an explicit-shape array says no more than its declaration, and hides that the
 * array is contiguous. */
static bool has_declared_shape(const Op *declare)
{
    return op_is(declare, OP_HLFIR_DECLARE) && fir_is_reference(declare->operands[0].value->type) &&
           declare->results[0].type->kind == KIND_FIR_BOX;
}

static Value *bring_mapped(Importer *importer, Value *result)
{
    Value *host = acc_entry_var(result->def);
    Op *declare = declaration_of(host);
    if (is_host_link(host->type))
        importer->failed = !error_at_op(importer->context, importer->outline->construct,
                                        "device code cannot reach these variables of the host "
                                        "procedure: pass them as arguments");
    if (map_get(&importer->outline->newest, result))
        return receive(importer, result, PASS_NEWEST);
    if (fir_is_box_address(result->type))
        return receive(importer, result, PASS_LOADED);
    bool is_shaped = has_declared_shape(declare) && result->type == declare->results[0].type;
    Value *value = receive(importer, result, is_shaped ? PASS_ADDRESS : PASS_VALUE);
    if (!is_shaped)
        return value;
    bring_sizes(importer, declare, name_of(importer->context, host));
    Map sizes = {.arena = importer->scratch};
    FOR_EACH_OPERAND (use, op_all_operands(declare))
        map_put(&sizes, use->value, map_get(&importer->copies, use->value));
    return op_result(emit_redeclaration(&importer->builder, declare, value, &sizes), 0);
}

/* Storage for a host variable that the kernel knows only as the model of private copies. Beyond a
 * scalar's value, all that matters is its shape, and whether it is present and allocated. */
static Value *emit_stand_in(Importer *importer, Value *host)
{
    Builder *builder = &importer->builder;
    Value *passed = map_get(&importer->outline->passed, host);
    if (passed)
        return bring(importer, passed);
    Variable variable = {0};
    variable_of(host, &variable);
    if (is_passed_by_value(host) && (map_get(&importer->wanted, host) || variable.optional))
        return receive(importer, host, PASS_LOADED);
    if (is_passed_by_value(host))
        return emit_convert(builder, emit_slot_like(builder, host->type, host->type->type),
                            host->type);
    if (variable.resizable)
        return receive(importer, host, PASS_LOADED);
    Type *address = variable.declare ? variable.declare->operands[0].value->type : host->type;
    if (fir_is_reference(address) && !variable.optional)
        return build_value(builder, OP_FIR_ZERO_BITS, NO_VALUES, address);
    return receive(importer, host,
                   has_declared_shape(variable.declare) ? PASS_ADDRESS : PASS_VALUE);
}

static void bring_variable(Importer *importer, Value *host)
{
    Op *declare = op_is_declare(host->def) ? host->def : NULL;
    bool is_string = declare && declare->results[0].type->kind == KIND_FIR_BOXCHAR;
    Value *storage =
        emit_stand_in(importer, is_string ? op_result(declare, 1) : whole_declared(host));
    if (!declare) {
        map_put(&importer->copies, host, storage);
        return;
    }
    bring_sizes(importer, declare, name_of(importer->context, host));
    emit_redeclaration(&importer->builder, declare, storage, &importer->copies);
}

static bool is_constant_expression(const Op *op, int depth)
{
    if (!op_has(op, TRAIT_PURE) || op->region_count || depth == MOST_CONSTANT_DEPTH ||
        symbol_use_slot(op) || op->operand_count > 3)
        return false;
    FOR_EACH_OPERAND (use, op_all_operands(op))
        if (!is_constant_expression(use->value->def, depth + 1))
            return false;
    return true;
}

static bool is_made_again(Context *context, Op *op)
{
    const Op *symbol = symbol_used_by(context, op);
    if (symbol && !op_is_call(op))
        return op_is_function(symbol) || op_attr(symbol, SLOT_constant);
    return op_is(op, OP_FIR_SHAPE) || op_is(op, OP_FIR_SHAPE_SHIFT) || op_is(op, OP_FIR_SHIFT) ||
           op_is(op, OP_FIR_SLICE) || op_is(op, OP_FIR_FIELD_INDEX) || op_is(op, OP_ACC_BOUNDS) ||
           op_is(op, OP_FIR_DUMMY_SCOPE) || acc_is_private_entry(op) ||
           is_constant_expression(op, 0);
}

static Value *bring(Importer *importer, Value *host)
{
    if (map_get(&importer->copies, host))
        return map_get(&importer->copies, host);
    Value *equal = map_get(importer->outline->firsts, host);
    if (is_made_again(importer->context, host->def))
        make_again(importer, host->def);
    else if (op_has(host->def, TRAIT_ACC_ENTRY))
        map_put(&importer->copies, host, bring_mapped(importer, host));
    else if (is_address_type(host->type))
        bring_variable(importer, host);
    else if (equal && equal->def->block)
        map_put(&importer->copies, host, bring(importer, equal));
    else
        map_put(&importer->copies, host, receive(importer, host, PASS_VALUE));
    return map_get(&importer->copies, host);
}

/* The kernel has a descriptor of its own, so a change to it would be lost. An assignment need not
 * make one: on the device the shapes must agree already. */
static void keep_descriptor(Importer *importer, Value *address, Str name)
{
    Context *context = importer->context;
    FOR_EACH_USE (use, address) {
        Op *op = use->op;
        if (op_is(op, OP_HLFIR_ASSIGN) && op_attr(op, SLOT_realloc) && use != op->operands) {
            Builder builder = builder_before(context, op);
            Expander expander = expander_for(analysis_in(context, importer->scratch), NULL, NULL);
            Value *target = emit_fitting_target(&expander, &builder, op);
            bool is_number = is_fortran_scalar(fir_object_type(target->type));
            use_set(use, is_number ? emit_box_address(&builder, target) : target);
            op_set_attr(op, SLOT_realloc, NULL);
            op_set_attr(op, SLOT_keep_lhs_length_if_realloc, NULL);
        } else if (op_is_declare(op) || op_is(op, OP_FIR_CONVERT)) {
            for (uint32_t i = 0; i < op->result_count; i++)
                keep_descriptor(importer, op_result(op, i), name);
        } else if ((op_is(op, OP_FIR_STORE) && use != op->operands &&
                    op->block != importer->builder.block) ||
                   calls_supplied_function(context, op)) {
            importer->failed = !error_at_op(context, op,
                                            "device code cannot allocate, free or associate "
                                            "'%.*s', which is the host's: make it private, "
                                            "or local to a BLOCK",
                                            STR_ARGS(name));
        }
    }
}

static bool is_hint(const Use *use)
{
    return op_is_declare(use->op) && use_slot(use) == SLOT_storage;
}

static void note_wanted(Importer *importer, const Use *use)
{
    if (!acc_is_private_entry(use->op) || clause_reads_original(importer->context, use->op))
        map_put(&importer->wanted, whole_declared(use->value), use->op);
}

/* flang's code names the original of a section or a component, and not the copy. */
static bool may_change_copy(const Importer *importer, Value *copy)
{
    const Effects *effects = &importer->outline->effects;
    return effects_may_change(importer->context, effects, copy) ||
           ((op_operands(copy->def, SLOT_bounds).count || !declaration_of(copy)) &&
            effects_may_change(importer->context, effects, acc_entry_var(copy->def)));
}

/* A firstprivate array that the construct only reads needs no copy for each gang. */
static Values bring_clauses(Importer *importer, SlotName slot)
{
    ValueList kept = {0};
    FOR_EACH_OPERAND (use, op_operands(importer->outline->construct, slot)) {
        Value *variable = acc_entry_var(use->value->def);
        if (slot == SLOT_firstprivates && variable->type == use->value->type &&
            !may_change_copy(importer, use->value) && !map_get(&importer->used, variable))
            map_put(&importer->copies, use->value, bring(importer, variable));
        else
            VEC_PUSH(importer->scratch, &kept, bring(importer, use->value));
    }
    return (Values){kept.items, kept.count};
}

static void copy_construct(Importer *importer)
{
    static const SlotName slots[] = {SLOT_firstprivates, SLOT_privates, SLOT_reductions};
    Context *context = importer->context;
    Op *construct = importer->outline->construct;
    UseList uses = outside_uses(importer->scratch, construct);

    VEC_FOR_EACH (use, &uses) {
        note_wanted(importer, *use);
        map_put(&importer->used, (*use)->value, *use);
    }
    FOR_EACH_OPERAND (use, op_all_operands(construct))
        if (acc_is_private_entry(use->value->def))
            note_wanted(importer, use->value->def->operands);

    FOR_EACH_OPERAND (use, op_operands(construct, SLOT_data))
        if (map_get(&importer->used, use->value))
            bring(importer, use->value);
    OpDraft draft = op_draft(OP_ACC_PARALLEL);
    for (size_t i = 0; i < COUNT_OF(slots); i++)
        draft_operands(&draft, slots[i], bring_clauses(importer, slots[i]));
    VEC_FOR_EACH (use, &uses)
        if (!is_hint(*use))
            bring(importer, (*use)->value);

    Op *copy = build_draft(&importer->builder, &draft);
    region_clone(context, op_region(copy, 0), op_region(construct, 0), &importer->copies);
    FOR_EACH_NESTED_OP (op, copy)
        if (op_is_declare(op))
            declare_forget_origin(context, op);
    build_op(&importer->builder, OP_FUNC_RETURN, NO_VALUES, NO_TYPES);
}

static Type *check_signature(Importer *importer)
{
    const Outline *outline = importer->outline;
    Types types = {NEW_ARRAY(importer->scratch, Type *, outline->parameters.count),
                   outline->parameters.count};
    for (uint32_t i = 0; i < types.count; i++)
        types.items[i] = outline->parameters.items[i].type;
    if (types.count > MOST_PARAMETERS)
        importer->failed = !error_at_op(importer->context, outline->construct,
                                        "the construct uses too many variables: its kernel needs "
                                        "%u parameters, and may have %d",
                                        types.count, MOST_PARAMETERS);
    return type_function(importer->context, types, NO_TYPES);
}

Op *emit_kernel(Context *context, Arena *scratch, Op *module, Outline *outline)
{
    Op *function = emit_function(context, module, attr_string(context, outline->name),
                                 type_function(context, NO_TYPES, NO_TYPES), outline->construct);
    op_set_attr(function, SLOT_sym_visibility, NULL);
    function->extra =
        dict_set(context, NULL, STR("CConv"),
                 INTERN(context, .kind = KIND_LLVM_CCONV, .value = LLVM_CCONV_PTX_KERNELCC));
    Map empty = {.arena = scratch};
    Importer importer = {context,         scratch,
                         outline,         builder_at_end(context, NULL, outline->construct),
                         .copies = empty, .used = empty,
                         .wanted = empty};
    importer.builder.block = build_block(&importer.builder, op_region(function, 0), NO_TYPES);
    copy_construct(&importer);
    op_set_attr(function, SLOT_function_type, check_signature(&importer));
    if (!importer.failed)
        declare_dummies(context, scratch, outline, function, &importer.copies);
    VEC_FOR_EACH (input, &outline->inputs) {
        const Op *entry = input->host->def;
        if (input->passing == PASS_LOADED && op_has(entry, TRAIT_ACC_ENTRY) &&
            !op_is(entry, OP_ACC_FIRSTPRIVATE_MAP))
            keep_descriptor(&importer, map_get(&importer.copies, input->host),
                            name_of(context, input->host));
    }
    return importer.failed ? NULL : function;
}
