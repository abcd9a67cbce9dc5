#include "core/device/schedule/scheduler.h"

#include <stdlib.h>

#include "core/dialect/acc/acc.h"
#include "core/ir/symbol.h"
#include "core/pass/query/symbol_uses.h"

LoopNote *loop_note(Scheduler *scheduler, Op *loop)
{
    void **slot = map_slot(&scheduler->notes, loop);
    if (!*slot)
        *slot = NEW(scheduler->arena, LoopNote);
    LoopNote *note = *slot;
    while (note->dimensions.count < op_operands(loop, SLOT_lower).count)
        VEC_PUSH(scheduler->arena, &note->dimensions, (LoopDimension){0});
    return note;
}

Analysis begin_analysis(Scheduler *scheduler)
{
    arena_reset(scheduler->brief);
    return (Analysis){scheduler->context, scheduler->brief, .callees = &scheduler->callees};
}

Analysis lasting_analysis(Scheduler *scheduler)
{
    return (Analysis){scheduler->context, scheduler->arena, .callees = &scheduler->callees};
}

void remark(Scheduler *scheduler, const Op *op, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    Remark made = {op, scheduler->remarks.count,
                   arena_vformat(scheduler->arena, format, args).data};
    va_end(args);
    VEC_PUSH(scheduler->arena, &scheduler->remarks, made);
}

static int compare_remarks(const void *left, const void *right)
{
    const Remark *a = left, *b = right;
    if (a->op->offset != b->op->offset)
        return a->op->offset < b->op->offset ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

void report_remarks(Scheduler *scheduler)
{
    if (scheduler->remarks.count)
        qsort(scheduler->remarks.items, scheduler->remarks.count, sizeof(Remark), compare_remarks);
    VEC_FOR_EACH (made, &scheduler->remarks)
        report_at_op(scheduler->context, SEVERITY_REMARK, made->op, "%s", made->text);
    memset(&scheduler->remarks, 0, sizeof scheduler->remarks);
}

Levels called_levels(const Scheduler *scheduler, Op *op)
{
    const Op *callee = symbol_used_by(scheduler->context, op);
    if (!op_is_function(callee))
        return 0;
    if (function_specialization(callee))
        return routine_levels(function_specialization(callee)->value);
    /* A routine that is bound to another name has its levels only under the first. */
    const Attr *first = dict_get(op->extra, ACC_HOST_SYMBOL);
    if (first && first->kind == KIND_SYMBOL)
        callee = symbol_resolve(scheduler->context, op, first);
    Levels levels = 0;
    OpList routines = function_routines(&scheduler->routines, callee);
    VEC_FOR_EACH (routine, &routines)
        levels |= routine_levels(routine_level(&scheduler->routines, *routine));
    return levels;
}

const char *loop_subject(Scheduler *scheduler, Op *loop)
{
    const LoopNote *note = loop_note(scheduler, loop);
    const char *subject = note->statement, *names = NULL;
    for (uint32_t i = 0; i < note->dimensions.count && i < MOST_NESTED_LOOPS; i++) {
        const char *name = note->dimensions.items[i].name;
        if (name)
            names = names ? arena_format(scheduler->arena, "%s, %s", names, name).data : name;
    }
    if (names)
        return arena_format(scheduler->arena, "loop over %s", names).data;
    return subject ? subject : "loop";
}
