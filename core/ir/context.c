#include "core/ir/context.h"

#include "core/ir/floats.h"

void context_init(Context *context)
{
    context->arena.budget = &context->budget;
    context->foreign_ops.arena = &context->arena;
    context->symbol_tables.arena = &context->arena;
    context->name_counts.arena = &context->arena;
    context->advice.arena = &context->arena;

    context->unit = INTERN(context, .kind = KIND_UNIT);
    context->types[TYPE_I1] = type_integer(context, 1, SIGNLESS);
    for (int type = TYPE_I8; type <= TYPE_I64; type++)
        context->types[type] = type_integer(context, 8 << (type - TYPE_I8), SIGNLESS);
    context->types[TYPE_UI32] = type_integer(context, 32, UNSIGNED);
    context->types[TYPE_UI64] = type_integer(context, 64, UNSIGNED);
    context->types[TYPE_INDEX] = INTERN(context, .kind = KIND_INDEX_TYPE);
    context->types[TYPE_F32] = INTERN(context, .kind = KIND_FLOAT_TYPE, .value = FLOAT_F32);
    context->types[TYPE_F64] = INTERN(context, .kind = KIND_FLOAT_TYPE, .value = FLOAT_F64);
}

static void find_lines(Context *context)
{
    const char *begin = context->source.data, *end = begin + context->source.size;
    VEC_PUSH(&context->arena, &context->line_starts, 0);
    for (const char *at = begin; (at = memchr(at, '\n', (size_t)(end - at)));)
        VEC_PUSH(&context->arena, &context->line_starts, (uint32_t)(++at - begin));
}

Position context_position(Context *context, uint32_t offset)
{
    if (!context->line_starts.count)
        find_lines(context);
    const uint32_t *starts = context->line_starts.items;
    uint32_t low = 0, high = context->line_starts.count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        *(starts[middle] <= offset ? &low : &high) = middle;
    }
    return (Position){context->first_line + low + 1, offset - starts[low] + 1};
}
