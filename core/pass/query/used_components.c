#include "core/pass/query/used_components.h"

#include "core/dialect/acc/acc.h"
#include "core/dialect/fir/types.h"
#include "core/pass/query/fortran.h"
#include "core/pass/query/storage.h"

enum {
    MOST_UNSEEN_FIELDS = 4096, /* that are searched in the records that a construct passes on */
    MOST_COPIED_LEVELS = 8,    /* of records within records; a type may contain itself */
};

/* The variable, or a component of it that is a descriptor or holds records. */
typedef struct Node {
    Type *element;
    struct Node **fields; /* by number; NULL for one that is not used */
    bool is_used, is_written, is_passed_on;
} Node;

typedef struct Survey {
    Context *context;
    VisibleData *visible;
    Arena *scratch;
    Value *variable;
    bool has_calls;
    int fields_left;
} Survey;

/* Where an address is: in the elements of `node`, and in the memory of `owner`. */
typedef struct Location {
    Node *node, *owner;
} Location;

static uint32_t field_count(const Type *element)
{
    return element->kind == KIND_FIR_TYPE && !fir_length_parameter_count(element)
               ? fir_field_count(element)
               : 0;
}

static bool leads_on(Type *field)
{
    return fir_is_box(field) || field_count(fir_array_element(field));
}

static Node *field_node(const Survey *survey, Node *node, uint32_t index)
{
    if (!node->fields)
        node->fields = NEW_ARRAY(survey->scratch, Node *, field_count(node->element));
    if (!node->fields[index]) {
        node->fields[index] = NEW(survey->scratch, Node);
        node->fields[index]->element = fir_scalar_type(fir_field(node->element, index).type);
    }
    return node->fields[index];
}

/* The assignment of a record reads all its allocatable components. */
static void read_whole(Survey *survey, Node *node, int depth)
{
    for (uint32_t i = 0;
         i < field_count(node->element) && depth < MOST_COPIED_LEVELS && --survey->fields_left > 0;
         i++) {
        Type *field = fir_field(node->element, i).type;
        if (!leads_on(field) || (fir_is_box(field) && field->type->kind != KIND_FIR_HEAP))
            continue;
        field_node(survey, node, i)->is_used = true;
        read_whole(survey, node->fields[i], depth + 1);
    }
}

/* Code that is out of sight may use any component. */
static void pass_on(Survey *survey, Node *node, int depth)
{
    if (node->is_passed_on || depth == MAX_STORAGE_STEPS)
        return;
    node->is_passed_on = true;
    for (uint32_t i = 0; i < field_count(node->element) && --survey->fields_left > 0; i++) {
        Type *field = fir_field(node->element, i).type;
        Node *inner = leads_on(field) ? field_node(survey, node, i) : NULL;
        if (inner && !fir_is_box(field))
            pass_on(survey, inner, depth + 1);
    }
}

static bool gives_address(const Op *op)
{
    return op->result_count &&
           (fir_is_reference(op->results[0].type) || fir_is_box(op->results[0].type));
}

static bool only_reads(const Use *use)
{
    const Op *op = use->op;
    if (op_is(op, OP_HLFIR_ASSIGN))
        return use_slot(use) != SLOT_lhs;
    return op_is(op, OP_FIR_LOAD) || op_is(op, OP_FIR_BOX_DIMS) || op_is(op, OP_FIR_IS_PRESENT) ||
           (op_in_dialect(op, DIALECT_HLFIR) && op->result_count && !gives_address(op));
}

/* Returns false if the node's type has no such component. */
static bool enter_component(Survey *survey, Location *at, const Op *designate)
{
    Attr *name = op_attr(designate, SLOT_component);
    Node *node = at->node;
    int64_t index = field_count(node->element) ? fir_find_field(node->element, name->str) : -1;
    if (index < 0)
        return false;
    Type *field = fir_field(node->element, (uint32_t)index).type;
    if (leads_on(field)) {
        at->node = field_node(survey, node, (uint32_t)index);
        at->node->is_used = true;
    }
    if (fir_is_box(field))
        at->owner = at->node;
    else if (visible_holds_component(survey->visible, designate->operands[0].value, name))
        at->owner = NEW(survey->scratch, Node);
    return true;
}

static void follow(Survey *survey, Location at, const Use *use, int steps_left)
{
    Op *op = use->op;
    bool goes_on = steps_left && use == op->operands && gives_address(op) &&
                   storage_outer(&op->results[0]) == use->value && !op_is(op, OP_FIR_COORDINATE_OF);
    if (goes_on && op_is(op, OP_HLFIR_DESIGNATE) && op_attr(op, SLOT_component))
        goes_on = enter_component(survey, &at, op);
    for (uint32_t i = 0; goes_on && i < op->result_count; i++)
        FOR_EACH_USE (next, op_result(op, i))
            follow(survey, at, next, steps_left - 1);
    if (goes_on || op_is(op, OP_FIR_BOX_DIMS))
        return;
    at.owner->is_written |= !only_reads(use);
    if (!field_count(fir_scalar_type(use->value->type)))
        return;
    pass_on(survey, at.node, 0);
    if (op_is(op, OP_HLFIR_ASSIGN) && only_reads(use))
        read_whole(survey, at.node, 0);
}

static Str action_on(const Survey *survey, const Node *node, FirField field)
{
    if (!fir_is_box(field.type))
        return STR("");
    /* A pointer may dangle, unless a clause names it. */
    if (!node->is_used || (field.type->type->kind != KIND_FIR_HEAP &&
                           !visible_names_part(survey->visible, survey->variable, field.name)))
        return STR("attach");
    return node->is_written || survey->has_calls ? STR("copy") : STR("copyin");
}

static Attr *items_of(const Survey *survey, const Node *node)
{
    Context *context = survey->context;
    VEC(Attr *) items = {0};
    for (uint32_t i = 0; node->fields && i < field_count(node->element); i++) {
        FirField field = fir_field(node->element, i);
        Attr *inner = node->fields[i] ? items_of(survey, node->fields[i]) : NULL;
        if (!inner || (!inner->count && !fir_is_box(field.type)))
            continue;
        VEC_PUSH(survey->scratch, &items,
                 attr_array(context,
                            ATTRS(attr_string(context, field.name->str),
                                  attr_string(context, action_on(survey, node->fields[i], field)),
                                  inner)));
    }
    return attr_array(context, (Attrs){items.items, items.count});
}

Attr *attachable_components(Context *context, Arena *scratch, Type *type)
{
    Node root = {.element = fir_scalar_type(type)};
    Survey survey = {.context = context, .scratch = scratch, .fields_left = MOST_UNSEEN_FIELDS};
    pass_on(&survey, &root, 0);
    Attr *items = items_of(&survey, &root);
    return items->count ? items : NULL;
}

UsedComponents used_components(VisibleData *visible, Arena *scratch, const Capture *capture,
                               bool has_calls)
{
    Node root = {.element = fir_scalar_type(capture->variable->type)};
    if (!field_count(root.element))
        return (UsedComponents){0};
    Survey survey = {visible->context,  visible,   scratch,
                     capture->variable, has_calls, MOST_UNSEEN_FIELDS};
    VEC_FOR_EACH (use, &capture->uses)
        follow(&survey, (Location){&root, &root}, *use, MAX_STORAGE_STEPS);
    Attr *items = items_of(&survey, &root);
    return (UsedComponents){items->count ? items : NULL, !root.is_written && !has_calls};
}
