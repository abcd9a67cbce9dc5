/* An array assignment that may read what it writes is two loops: one fills a buffer, and one copies
 * that to the target. The buffer is an array of the host that only the device ever touches. */
#include "core/device/schedule/arrays/expansion.h"
#include "core/device/schedule/build.h"
#include "core/device/schedule/host_values.h"
#include "core/dialect/hlfir/types.h"
#include "core/pass/emit/data_clause.h"
#include "core/pass/emit/fir.h"

/* Returns the result of its clause. */
static Value *emit_buffer(HostView *host, Type *element, Uses extents)
{
    Context *context = host->scheduler->context;
    Builder builder = builder_before(context, host->construct);
    Value *sizes[MAX_RANK];
    int64_t open[MAX_RANK];
    for (uint32_t i = 0; i < extents.count; i++) {
        sizes[i] = emit_on_host(host, &builder, extents.items[extents.count - 1 - i].value);
        open[i] = DYNAMIC_SIZE;
    }
    Type *array = INTERN(context, .kind = KIND_FIR_ARRAY, .type = element, .ints = open,
                         .int_count = extents.count);
    Value *memory = emit_allocate(&builder, array, (Values){sizes, extents.count});
    Value *shape = build_value(&builder, OP_FIR_SHAPE, (Values){sizes, extents.count},
                               INTERN(context, .kind = KIND_FIR_SHAPE, .value = extents.count));
    Op *declare = build_op(&builder, OP_HLFIR_DECLARE, VALUES(memory, shape),
                           TYPES(fir_wrap(context, KIND_FIR_BOX, array), memory->type));
    op_set_attr(declare, SLOT_uniq_name, attr_string(context, STR("buffer")));
    Op *entry = emit_data_entry(
        &builder,
        &(ImplicitClause){OP_ACC_CREATE, 0, op_result(declare, 0), STR("buffer"), NO_VALUES},
        host->construct);

    builder = builder_after(context, host->construct);
    emit_data_exit(&builder, entry);
    emit_free(&builder, memory);
    return op_result(entry, 0);
}

static void note_parallel(Scheduler *scheduler, Op *loop, const char *name)
{
    LoopNote *note = loop_note(scheduler, loop);
    note->statement = name;
    note->trips = FEW_TRIPS;
    note->writes_shared = true;
}

static bool can_size(HostView *host, const Op *loop)
{
    FOR_EACH_OPERAND (use, op_operands(loop, SLOT_upper))
        if (!host_can_compute(host, use->value))
            return false;
    return true;
}

/* Returns the buffer, or NULL. */
static Value *expand_through_buffer(HostView *host, Op *assign)
{
    Scheduler *scheduler = host->scheduler;
    Expansion fill = begin_expansion(scheduler, assign);
    Value *target = emit_assigned_array(&fill, host->construct);
    if (!target || !count_elements(&fill, target) || !can_size(host, fill.loop) ||
        !assign_element(&fill, &fill.inside, op_operand(assign, SLOT_rhs), target) ||
        !inline_expressions(&fill.analysis, fill.loop, &fill.inlined)) {
        abandon_expansion(&fill);
        return NULL;
    }
    Value *buffer =
        emit_buffer(host, hlfir_element_type(target->type), op_operands(fill.loop, SLOT_upper));
    Op *store = fill.inside.before->prev;
    Builder builder = builder_before(scheduler->context, store);
    use_set(&store->operands[1], emit_element_of(&builder, buffer, &fill.positions));
    OpList inlined = {0};
    VEC_FOR_EACH (expression, &fill.inlined)
        VEC_PUSH(scheduler->arena, &inlined, *expression);
    note_parallel(scheduler, fill.loop, "array assignment, into a buffer");

    Expansion copy = begin_expansion(scheduler, assign);
    count_elements(&copy, target);
    assign_element(&copy, &copy.inside, buffer, target);
    copy.inlined = inlined;
    finish_expansion(&copy);
    note_parallel(scheduler, copy.loop, "array assignment, from the buffer");
    return buffer;
}

/* Threads would share the buffer, and under a condition the array may have no size to ask for. */
static bool is_only_in_sequential_loops(const Op *op, const Op *root)
{
    while ((op = op_parent(op)) != root)
        if (!op_is(op, OP_ACC_LOOP) || loop_is_parallel(op))
            return false;
    return true;
}

void buffer_array_assignments(Scheduler *scheduler, Op *root, Statements statements)
{
    HostView host = host_view_of(scheduler, root);
    ValueList buffers = {0};
    VEC_FOR_EACH (statement, &statements) {
        Op *op = statement->op;
        Value *buffer = statement->overlap && op_is(op, OP_HLFIR_ASSIGN) &&
                                is_only_in_sequential_loops(op, root)
                            ? expand_through_buffer(&host, op)
                            : NULL;
        if (buffer)
            VEC_PUSH(scheduler->arena, &buffers, buffer);
        else if (statement->overlap)
            remark(scheduler, op, "%s: seq, because it may read what it writes to %s",
                   statement->name, statement->overlap);
        else
            remark(scheduler, op, "%s: seq, because it is not a plain operation on elements",
                   statement->name);
    }
    if (buffers.count)
        op_append_operands(scheduler->context, root, SLOT_data,
                           (Values){buffers.items, buffers.count});
}
