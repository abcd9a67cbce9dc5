/* The memref ops that describe memory, or give another view of it. Layouts are compared where
 * their strides are plain to see; one given as an affine map is taken on trust. */
#include "core/analysis/verify.h"
#include "core/dialect/builtin/lists.h"
#include "core/dialect/builtin/shaped.h"
#include "core/ir/builder.h"
#include "core/ir/hooks.gen.h"

static const Type *source_type(const Op *op)
{
    return op->operands[0].value->type;
}

/* Of the result, or for a copy of the target. */
static const Type *target_type(const Op *op)
{
    return op->result_count ? op->results[0].type : op->operands[1].value->type;
}

static bool mismatch(Context *context, Op *op, const char *what)
{
    return op_error(context, op, "%s of '%s' and '%s' do not agree", what,
                    attr_text(context, (Type *)source_type(op)),
                    attr_text(context, (Type *)target_type(op)));
}

bool verify_same_element(Context *context, Op *op)
{
    return source_type(op)->type == target_type(op)->type || mismatch(context, op, "element types");
}

bool verify_same_space(Context *context, Op *op)
{
    return memref_space(source_type(op)) == memref_space(target_type(op)) ||
           mismatch(context, op, "memory spaces");
}

bool verify_same_sizes(Context *context, Op *op)
{
    return shapes_compatible(source_type(op), target_type(op)) || mismatch(context, op, "shapes");
}

/* A ranked memref's layout as a KIND_STRIDED, or NULL if it is an affine map. */
static const Attr *strided_layout(Context *context, const Type *type)
{
    const Attr *layout = memref_layout(type);
    if (layout)
        return layout->kind == KIND_STRIDED ? layout : NULL;
    int64_t *strides = NEW_ARRAY(&context->arena, int64_t, type->int_count), stride = 1;
    for (uint32_t i = type->int_count; i--;) {
        strides[i] = stride;
        if (stride == DYNAMIC_SIZE || type->ints[i] <= 0 ||
            __builtin_mul_overflow(stride, type->ints[i], &stride))
            stride = DYNAMIC_SIZE;
    }
    return INTERN(context, .kind = KIND_STRIDED, .ints = strides, .int_count = type->int_count);
}

bool verify_memref_cast(Context *context, Op *op)
{
    const Type *from = source_type(op), *to = target_type(op);
    if (!shaped_has_rank(from) || !shaped_has_rank(to))
        return shaped_has_rank(from) != shaped_has_rank(to) ||
               op_error(context, op, "must have a ranked side");
    const Attr *a = strided_layout(context, from), *b = strided_layout(context, to);
    bool fits = !a || !b || sizes_compatible(a->value, b->value);
    for (uint32_t i = 0; a && b && i < from->int_count; i++)
        fits &= sizes_compatible(a->ints[i], b->ints[i]) || from->ints[i] == 1 || to->ints[i] == 1;
    return fits || mismatch(context, op, "layouts");
}

bool verify_space_cast(Context *context, Op *op)
{
    const Type *from = source_type(op), *to = target_type(op);
    return (shapes_equal(from, to) && memref_layout(from) == memref_layout(to)) ||
           mismatch(context, op, "shapes or layouts");
}

bool verify_window(Context *context, Op *op)
{
    bool subview = op_is(op, OP_MEMREF_SUBVIEW);
    uint32_t rank = (subview ? source_type(op) : target_type(op))->int_count;
    return verify_mixed_items(context, op, SLOT_offsets, SLOT_static_offsets, subview ? rank : 1) &&
           verify_mixed_items(context, op, SLOT_sizes, SLOT_static_sizes, rank) &&
           verify_mixed_items(context, op, SLOT_strides, SLOT_static_strides, rank);
}

bool verify_subview(Context *context, Op *op)
{
    const Attr *offsets = op_attr(op, SLOT_static_offsets), *sizes = op_attr(op, SLOT_static_sizes);
    const Type *result = target_type(op);
    uint32_t kept = 0;
    bool fits = true;
    for (uint32_t i = 0; i < sizes->int_count; i++) {
        if ((offsets->ints[i] < 0 && offsets->ints[i] != DYNAMIC_SIZE) ||
            (sizes->ints[i] < 0 && sizes->ints[i] != DYNAMIC_SIZE))
            return op_error(context, op, "expected offsets and sizes to be non-negative");
        if (kept < result->int_count && result->ints[kept] == sizes->ints[i])
            kept++;
        else
            fits &= sizes->ints[i] == 1;
    }
    return (fits && kept == result->int_count) ||
           op_error(context, op, "expected the result to have the given sizes, less some of 1");
}

/* Whether what a type says, if it says anything, is what the op gives. */
static bool promises_hold(const int64_t *promised, const Attr *given)
{
    for (uint32_t i = 0; i < given->int_count; i++)
        if (promised[i] != DYNAMIC_SIZE && promised[i] != given->ints[i])
            return false;
    return true;
}

bool verify_reinterpret_cast(Context *context, Op *op)
{
    const Attr *layout = strided_layout(context, target_type(op));
    return (promises_hold(target_type(op)->ints, op_attr(op, SLOT_static_sizes)) &&
            (!layout || (promises_hold(&layout->value, op_attr(op, SLOT_static_offsets)) &&
                         promises_hold(layout->ints, op_attr(op, SLOT_static_strides))))) ||
           op_error(context, op, "expected a result type with the given offset, sizes and strides");
}

bool verify_byte_view(Context *context, Op *op)
{
    const Type *from = source_type(op), *to = target_type(op);
    if (from->int_count != 1 || from->type != context->types[TYPE_I8])
        return op_error(context, op, "expects a source of bytes in one dimension");
    if (!memref_is_plain(from) || !memref_is_plain(to))
        return op_error(context, op, "expects memrefs with no layout");
    return op_operands(op, SLOT_sizes).count == count_dynamic(to) ||
           op_error(context, op, "expects a size operand for each dynamic dimension");
}

void parse_bare_map(Parser *parser, OpState *state, const SlotName *slots)
{
    state_set_attr(state, slots[0], parse_bare_affine(parser, KIND_AFFINE_MAP));
}

void print_bare_map(Printer *printer, Op *op, const SlotName *slots)
{
    print_str(printer, op_attr(op, slots[0])->str);
}

bool verify_permuted(Context *context, Op *op)
{
    const Attr *map = op_attr(op, SLOT_permutation);
    const Type *from = source_type(op), *to = target_type(op);
    uint32_t rank = from->int_count;
    bool *used = NEW_ARRAY(&context->arena, bool, rank);
    bool permutes = map->value == rank && map->int_count == rank;
    for (uint32_t i = 0; permutes && i < rank; i++)
        if ((permutes = map->ints[i] >= 0 && !used[map->ints[i]]))
            used[map->ints[i]] = true;
    if (!permutes)
        return op_error(context, op, "expected a permutation map of the input's rank");
    bool fits = to->int_count == rank;
    for (uint32_t i = 0; fits && i < rank; i++)
        fits = to->ints[i] == from->ints[map->ints[i]];
    return fits || mismatch(context, op, "shapes");
}

bool verify_memref_reshape(Context *context, Op *op)
{
    const Type *shape = op_operand(op, SLOT_shape)->type, *to = target_type(op);
    if (shape->int_count != 1 || !is_signless_or_index(shape->type))
        return op_error(context, op, "expects the shape to be a list of integers");
    if (!memref_is_plain(source_type(op)) || !memref_is_plain(to))
        return op_error(context, op, "expects memrefs with no layout");
    return !shaped_has_rank(to) || shape->ints[0] == to->int_count ||
           op_error(context, op, "length of shape operand differs from the result's memref rank");
}

/* Each group lists the next dimensions of the expanded type, which make one of the collapsed. */
bool verify_regrouping(Context *context, Op *op)
{
    bool expands = op_is(op, OP_MEMREF_EXPAND_SHAPE);
    const Type *few = expands ? source_type(op) : target_type(op);
    const Type *many = expands ? target_type(op) : source_type(op);
    const Attr *groups = op_attr(op, SLOT_reassociation);
    if (groups->count != few->int_count)
        return op_error(context, op, "expects a reassociation group for each collapsed dimension");
    uint32_t next = 0;
    for (uint32_t i = 0; i < groups->count; i++) {
        uint64_t size = 1;
        bool dynamic = false;
        for (uint32_t j = 0; j < groups->items[i]->count; j++, next++) {
            if (groups->items[i]->items[j]->value != next || next >= many->int_count)
                return op_error(context, op, "reassociation indices must be contiguous");
            dynamic |= many->ints[next] == DYNAMIC_SIZE;
            size *= (uint64_t)many->ints[next];
        }
        if (few->ints[i] != (dynamic ? DYNAMIC_SIZE : (int64_t)size))
            return mismatch(context, op, "shapes");
    }
    for (; next < many->int_count; next++)
        if (groups->count || many->ints[next] != 1)
            return op_error(context, op, "reassociation must cover every expanded dimension");
    return true;
}

bool verify_output_shape(Context *context, Op *op)
{
    const Type *result = target_type(op);
    return verify_mixed_items(context, op, SLOT_output_shape, SLOT_static_output_shape,
                              result->int_count) &&
           (promises_hold(result->ints, op_attr(op, SLOT_static_output_shape)) ||
            op_error(context, op, "expected a result type with the given output shape"));
}

bool verify_has_dimensions(Context *context, Op *op)
{
    return source_type(op)->int_count || !shaped_has_rank(source_type(op)) ||
           op_error(context, op, "expects a memref that has dimensions");
}

Str name_metadata(Context *context, Op *op, uint32_t result, char scratch[OP_MAX_NAME_HINT])
{
    if (result < 2)
        return name_after_slots(context, op, result, scratch);
    return result == 2                                ? STR("sizes")
           : result == 2 + source_type(op)->int_count ? STR("strides")
                                                      : (Str){0};
}

bool verify_metadata(Context *context, Op *op)
{
    if (op->result_count != 2 + 2 * source_type(op)->int_count || target_type(op)->int_count)
        return op_error(context, op,
                        "expects a buffer of rank 0, an offset, and a size and a "
                        "stride for each dimension");
    return verify_same_element(context, op) && verify_same_space(context, op);
}

/* The types of the operands, which are also those of the results. */
void parse_passed_types(Parser *parser, OpState *state, const SlotName *slots)
{
    uint32_t end = parser->entries.count;
    parse_operand_types(parser, state, slots[0]);
    for (uint32_t i = state->first_entry; i < end; i++)
        state_add_result(parser, state, parser->entries.items[i].type);
}

void print_passed_types(Printer *printer, Op *op, const SlotName *slots)
{
    print_operand_types(printer, op_all_operands(op));
}

bool verify_passed_types(Context *context, Op *op)
{
    return verify_types(context, op, "operands", op_all_operands(op),
                        result_types_of(&context->arena, op));
}
