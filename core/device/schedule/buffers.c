/* An array assignment that may read what it writes is two loops: one fills a buffer, and one copies
 * that to the target. The buffer is an array of the host that only the device ever touches. */
#include "core/device/arrays/entities.h"
#include "core/device/arrays/expand.h"
#include "core/device/schedule/build.h"
#include "core/device/schedule/host_values.h"
#include "core/device/schedule/trial.h"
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
    Trial trial = try_statement(scheduler, host->construct, assign);
    if (!trial.loop || !can_size(host, trial.loop)) {
        abandon_trial(&trial);
        return NULL;
    }
    const Block *body = op_region(trial.loop, 0)->first;
    Op *store = body->last->prev;
    Value *element = op_operand(store, SLOT_memref),
          *target = op_operand(element->def, SLOT_memref);
    Value *buffer = emit_buffer(host, element->type->type, op_operands(trial.loop, SLOT_upper));
    Tuple indices = {.rank = body->args.count};
    for (uint32_t i = 0; i < indices.rank; i++)
        indices.at[i] = block_arg(body, indices.rank - 1 - i);
    Builder builder = builder_before(scheduler->context, store);
    use_set(&store->operands[1], emit_element(&builder, buffer, &indices));
    note_parallel(scheduler, trial.loop, "array assignment, into a buffer");

    builder = builder_before(scheduler->context, assign);
    emit_assignment(&trial.expander, &builder, target, buffer);
    note_parallel(scheduler, loop_of_trial(&trial), "array assignment, from the buffer");
    accept_trial(&trial);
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
