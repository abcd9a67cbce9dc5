/* The llvm dialect's ops on values. */
#include "core/analysis/verify.h"
#include "core/dialect/builtin/lists.h"
#include "core/dialect/llvm/types.h"
#include "core/ir/hooks.gen.h"

/* An enum's case, in quotes. */
void parse_quoted_case(Parser *parser, OpState *state, const SlotName *slots)
{
    const Constraint *constraint = slot_named(state->info, slots[0])->constraint;
    int64_t value = parse_enum(parser, constraint->cases);
    state_set_attr(state, slots[0], constraint_attr(parser->context, constraint, value));
}

void print_quoted_case(Printer *printer, Op *op, const SlotName *slots)
{
    const EnumInfo *cases = slot_named(op->info, slots[0])->constraint->cases;
    print_char(printer, '"');
    print_enum(printer, cases, op_attr_value(op, slots[0]));
    print_char(printer, '"');
}

/* The first index steps over whole elements, and each of the others leads into one. */
bool verify_llvm_indices(Context *context, Op *op)
{
    const Attr *indices = op_attr(op, SLOT_rawConstantIndices);
    Type *type = op_attr(op, SLOT_elem_type);
    for (uint32_t i = 1; i < indices->int_count; i++) {
        if (type->kind == KIND_LLVM_ARRAY || type->kind == KIND_VECTOR_TYPE)
            type = type->type;
        else if (type->kind == KIND_LLVM_STRUCT &&
                 (uint64_t)indices->ints[i] < llvm_struct_members(type).count)
            type = llvm_struct_members(type).items[indices->ints[i]];
        else
            return op_error(context, op, "index #%u does not select a member of '%s'", i,
                            attr_text(context, type));
    }
    return verify_mixed_items(context, op, SLOT_dynamicIndices, SLOT_rawConstantIndices,
                              indices->int_count);
}

/* NULL if the position leads nowhere. */
static Type *member_type(Type *type, const Attr *position)
{
    if (position->kind != KIND_DENSE_ARRAY)
        return NULL;
    for (uint32_t i = 0; type && i < position->int_count; i++) {
        uint64_t index = (uint64_t)position->ints[i];
        if (type->kind == KIND_LLVM_ARRAY && index < (uint64_t)llvm_array_length(type))
            type = type->type;
        else if (type->kind == KIND_LLVM_STRUCT && index < llvm_struct_members(type).count)
            type = llvm_struct_members(type).items[index];
        else
            type = NULL;
    }
    return type;
}

/* The text does not show the member's type. */
void parse_llvm_member_type(Parser *parser, OpState *state, const SlotName *slots)
{
    Type *member = member_type(state_entry(parser, state, SLOT_container, 0)->type,
                               state_attr(state, SLOT_position));
    if (!member)
        parse_error(parser, state->at, "position is not that of a member of the aggregate");
    if (state->info->code == OP_LLVM_INSERTVALUE)
        state_set_type(parser, state, SLOT_value, member);
    else
        state_add_result(parser, state, member);
}

void print_llvm_member_type(Printer *printer, Op *op, const SlotName *slots)
{
}

bool verify_llvm_member(Context *context, Op *op)
{
    const Value *member = op->operand_count > 1 ? op->operands[1].value : op_result(op, 0);
    return member->type == member_type(op->operands[0].value->type, op_attr(op, SLOT_position)) ||
           op_error(context, op, "position is not that of a member of type '%s'",
                    attr_text(context, member->type));
}

/* A vector like the operands, as long as the mask. NULL if there can be none. */
static Type *shuffled_type(Context *context, const Type *operand, const Attr *mask)
{
    int64_t size = mask->int_count;
    if (!is_llvm_vector(operand) || !size)
        return NULL;
    return INTERN(context, .kind = KIND_VECTOR_TYPE, .type = operand->type, .value = operand->value,
                  .ints = &size, .int_count = 1);
}

void parse_llvm_shuffled_type(Parser *parser, OpState *state, const SlotName *slots)
{
    Type *type = shuffled_type(parser->context, state_entry(parser, state, SLOT_v1, 0)->type,
                               state_attr(state, SLOT_mask));
    if (!type)
        parse_error(parser, state->at, "expected vectors and a mask that is not empty");
    state_add_result(parser, state, type);
}

void print_llvm_shuffled_type(Printer *printer, Op *op, const SlotName *slots)
{
}

bool verify_llvm_shuffle(Context *context, Op *op)
{
    return op->results[0].type ==
               shuffled_type(context, op->operands[0].value->type, op_attr(op, SLOT_mask)) ||
           op_error(context, op, "expects a result as long as the mask");
}

static Attr *empty_debug_expression(Context *context)
{
    return INTERN(context, .kind = KIND_OPAQUE, .str = STR("#llvm.di_expression<>"));
}

void parse_llvm_debug_expression(Parser *parser, OpState *state, const SlotName *slots)
{
    state_set_attr(state, slots[0],
                   peek(parser, '#') ? parse_attr(parser)
                                     : empty_debug_expression(parser->context));
}

void print_llvm_debug_expression(Printer *printer, Op *op, const SlotName *slots)
{
    Attr *expression = op_attr(op, slots[0]);
    if (!expression || expression == empty_debug_expression(printer->context))
        return;
    print_char(printer, ' ');
    print_attr(printer, expression);
}
