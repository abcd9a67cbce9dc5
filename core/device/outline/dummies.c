/* Declares a kernel's variables as the dummy arguments of a Fortran procedure, which is all that
 * later passes and flang know of them: one that may have other names there is a target. The others
 * are distinct, which saves barriers, keeps values in registers, and lets a GPU load through its
 * read-only cache. */
#include "core/device/outline/outline.h"
#include "core/dialect/acc/acc.h"
#include "core/dialect/fir/types.h"
#include "core/pass/emit/fir.h"
#include "core/pass/emit/scalar.h"
#include "core/pass/emit/slot.h"
#include "core/pass/query/fortran.h"

/* Whether Fortran has variables of the type, without length parameters of a derived type. */
static bool can_declare(Type *type)
{
    const Type *object = acc_is_mappable(type) ? fir_object_type(type) : NULL;
    return object &&
           (object->kind != KIND_FIR_ARRAY ||
            (object->int_count && object->int_count <= MAX_RANK)) &&
           (fir_scalar_type(type)->kind != KIND_FIR_TYPE ||
            !fir_length_parameter_count(fir_scalar_type(type))) &&
           fir_scalar_type(type)->kind != KIND_FIR_BOXCHAR &&
           (fir_is_box(type) || !fir_is_reference(type->type));
}

/* A size that the type does not give is in another value, which the code takes it from. */
static Value *emit_bounds(Builder *builder, Value *value, const Type *array)
{
    bool is_boxed = fir_is_box(value->type);
    Value *items[MAX_RANK];
    for (uint32_t i = 0; i < array->int_count; i++)
        items[i] = is_boxed
                       ? op_result(emit_box_dimension(builder, value, i), 0)
                       : emit_index(builder, array->ints[i] == DYNAMIC_SIZE ? -1 : array->ints[i]);
    return build_value(builder, is_boxed ? OP_FIR_SHIFT : OP_FIR_SHAPE,
                       (Values){items, array->int_count},
                       INTERN(builder->context, .kind = is_boxed ? KIND_FIR_SHIFT : KIND_FIR_SHAPE,
                              .value = array->int_count));
}

/* It has the name that flang gives the clause's variable in the construct. */
static Op *emit_declaration(Context *context, Value *value, const Op *entry)
{
    Builder builder = builder_after(context, value->def);
    Use *uses = value->uses;
    Type *object = fir_object_type(value->type), *element = fir_array_element(object);
    bool is_held = fir_is_box_address(value->type);
    Value *bounds = object != element && !is_held ? emit_bounds(&builder, value, object) : NULL;
    Value *length = element->kind == KIND_FIR_CHAR && !is_held && !fir_is_box(value->type)
                        ? emit_index(&builder, fir_string_length(element) == DYNAMIC_SIZE
                                                   ? 0
                                                   : fir_string_length(element))
                        : NULL;
    OpDraft draft = op_draft(OP_FIR_DECLARE);
    draft.results = (Types){&value->type, 1};
    draft_operands(&draft, SLOT_memref, (Values){&value, 1});
    draft_operands(&draft, SLOT_shape, (Values){&bounds, bounds != NULL});
    draft_operands(&draft, SLOT_typeparams, (Values){&length, length != NULL});
    Op *declare = build_draft(&builder, &draft);
    for (Use *use = uses, *next; use; use = next) {
        next = use->next;
        use_set(use, op_result(declare, 0));
    }

    const Op *model = declaration_of(acc_entry_var(entry));
    Attr *name = model ? op_attr(model, SLOT_uniq_name) : op_attr(entry, SLOT_name);
    op_set_attr(declare, SLOT_uniq_name, name ? name : attr_string(context, STR("")));
    model = model ? model : acc_entry_var(entry)->def;
    op_set_attr(declare, SLOT_fortran_attrs, model ? op_attr(model, SLOT_fortran_attrs) : NULL);
    return declare;
}

/* The copy of a component is a target through its record, which the kernel may not have. */
static void declare_copies(Context *context, Op *construct, const Map *copies)
{
    FOR_EACH_NESTED_OP (op, construct) {
        Place place = op_is_declare(op) ? place_of(context, op_result(op, 0)) : (Place){0};
        if (place.origin == ORIGIN_COPY && place.is_target)
            declare_as_target(context, value_copy(copies, op_result(op, 0))->def);
    }
}

void declare_dummies(Context *context, Arena *scratch, Outline *outline, Op *function,
                     const Map *copies)
{
    declare_copies(context, outline->construct, copies);
    ValueList variables = {0};
    VEC(Parameter *) addresses = {0};
    VEC_FOR_EACH (input, &outline->inputs) {
        if (!op_has(input->host->def, TRAIT_ACC_ENTRY))
            continue;
        VEC_PUSH(scratch, &variables, input->host);
        VEC_PUSH(scratch, &addresses, &outline->parameters.items[input->first_parameter]);
    }
    const bool *distinct =
        distinct_variables(context, scratch, &outline->effects, outline->construct,
                           (Values){variables.items, variables.count});
    Builder start = builder_at_start(context, op_region(function, 0)->first, function);
    Value *scope = NULL;
    for (uint32_t i = 0; i < variables.count; i++) {
        Value *host = variables.items[i], *value = map_get(copies, host);
        addresses.items[i]->is_distinct = distinct[i];
        if (!can_declare(value->type) || map_get(&outline->newest, host))
            continue;
        if (op_is(value->def, OP_ARITH_SELECT)) /* between an optional argument and nothing */
            value = value->def->operands[1].value;
        Op *declare =
            op_is_declare(value->def) ? value->def : emit_declaration(context, value, host->def);
        if (!scope)
            scope = build_value(&start, OP_FIR_DUMMY_SCOPE, NO_VALUES,
                                INTERN(context, .kind = KIND_FIR_DSCOPE));
        op_set_operands(context, declare, SLOT_dummy_scope, VALUES(scope));
        if (!distinct[i] || address_is_target(context, host))
            declare_as_target(context, declare);
    }
}
