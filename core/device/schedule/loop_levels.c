#include "core/device/schedule/loop_levels.h"

#include "core/dialect/acc/clauses.h"
#include "core/pass/emit/loop_control.h"
#include "core/pass/emit/scalar.h"

Levels routine_levels(int64_t level)
{
    static const Levels outermost[] = {[ACC_PAR_LEVEL_GANG_DIM1] = ON_GANG,
                                       [ACC_PAR_LEVEL_GANG_DIM2] = ON_GANG << 1,
                                       [ACC_PAR_LEVEL_GANG_DIM3] = ON_GANG << 2,
                                       [ACC_PAR_LEVEL_WORKER] = ON_WORKER,
                                       [ACC_PAR_LEVEL_VECTOR] = ON_VECTOR};
    return outermost[level] ? outermost[level] * 2 - 1 : 0;
}

static Value *gang_argument(const Op *loop, int64_t kind)
{
    Uses values = op_operands(loop, SLOT_gang_values);
    for (uint32_t i = 0; i < values.count; i++)
        if (op_attr(loop, SLOT_gangOperandsArgType)->items[i]->value == kind)
            return values.items[i].value;
    return NULL;
}

static bool has_clause(const Op *loop, SlotName values)
{
    return clause_devices(loop, device_clause_of(values));
}

Levels loop_levels(const Op *loop)
{
    Levels levels = (has_clause(loop, SLOT_vector_values) ? ON_VECTOR : 0) |
                    (has_clause(loop, SLOT_worker_values) ? ON_WORKER : 0);
    if (!has_clause(loop, SLOT_gang_values))
        return levels;
    const Value *given = gang_argument(loop, ACC_GANG_ARG_TYPE_DIM);
    int64_t dimension;
    if (!given || !constant_int(given, &dimension) || dimension < 1 || dimension > 3)
        dimension = 1;
    return levels | ON_GANG << (dimension - 1);
}

Value *loop_gang_chunk(const Op *loop)
{
    return gang_argument(loop, ACC_GANG_ARG_TYPE_STATIC);
}

Value *loop_level_size(const Op *loop, Levels level)
{
    return level == ON_GANG
               ? gang_argument(loop, ACC_GANG_ARG_TYPE_NUM)
               : op_operand(loop, level == ON_WORKER ? SLOT_worker_values : SLOT_vector_values);
}

static void set_group(Context *context, Op *op, SlotName slot, Values values)
{
    const DeviceClause *clause = device_clause_of(slot);
    op_set_operands(context, op, slot, values);
    op_set_attr(op, clause->devices, default_device_only(context));
    if (clause->segments)
        op_set_attr(
            op, clause->segments,
            attr_dense_array(context, context->types[TYPE_I32], (int64_t[]){values.count}, 1));
}

void construct_set_size(Context *context, Op *construct, SlotName slot, Value *size)
{
    set_group(context, construct, slot, VALUES(size));
}

static void set_gang(Context *context, Op *loop, Levels levels, Value *chunk)
{
    Value *values[2];
    Attr *kinds[2];
    uint32_t count = 0;
    if (!(levels & ON_GANG)) {
        Builder builder = builder_before(context, loop);
        values[count] = emit_int(&builder, context->types[TYPE_I32], levels & ON_GANG << 1 ? 2 : 3);
        kinds[count++] =
            INTERN(context, .kind = KIND_ACC_GANG_ARG_TYPE, .value = ACC_GANG_ARG_TYPE_DIM);
    }
    if (chunk) {
        values[count] = chunk;
        kinds[count++] =
            INTERN(context, .kind = KIND_ACC_GANG_ARG_TYPE, .value = ACC_GANG_ARG_TYPE_STATIC);
    }
    if (count) {
        set_group(context, loop, SLOT_gang_values, (Values){values, count});
        op_set_attr(loop, SLOT_gangOperandsArgType, attr_array(context, (Attrs){kinds, count}));
    } else {
        op_set_attr(loop, SLOT_gang, default_device_only(context));
    }
}

void loop_set_mode(Context *context, Op *loop, SlotName mode)
{
    static const SlotName modes[] = {SLOT_seq, SLOT_independent, SLOT_auto_};
    static const SlotName levels[] = {SLOT_gang_values, SLOT_worker_values, SLOT_vector_values};
    for (size_t i = 0; i < COUNT_OF(modes); i++)
        op_set_attr(loop, modes[i], modes[i] == mode ? default_device_only(context) : NULL);
    for (size_t i = 0; mode == SLOT_seq && i < COUNT_OF(levels); i++)
        loop_remove_clause(context, loop, levels[i]);
}

void loop_set_levels(Context *context, Op *loop, Levels levels)
{
    Value *chunk = loop_gang_chunk(loop);
    loop_set_mode(context, loop, SLOT_seq);
    if (levels)
        loop_set_mode(context, loop, SLOT_independent);
    if (levels & ON_ANY_GANG)
        set_gang(context, loop, levels, chunk);
    if (levels & ON_WORKER)
        op_set_attr(loop, SLOT_worker, default_device_only(context));
    if (levels & ON_VECTOR)
        op_set_attr(loop, SLOT_vector, default_device_only(context));
}

const char *levels_text(Arena *arena, Levels levels)
{
    static const char *const names[] = {"vector", "worker", "gang", "gang(dim:2)", "gang(dim:3)"};
    const char *text = NULL;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (levels >> i & 1)
            text = text ? arena_format(arena, "%s, %s", names[i], text).data : names[i];
    return text;
}
