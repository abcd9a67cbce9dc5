#include "core/pass/flow/lost_sums.h"

#include "core/ir/report.h"
#include "core/pass/flow/accumulation.h"

/* The outermost loop of the construct around its last use of the variable, if that loop starts by
 * reading it; or else NULL. This rules out nearly all scalars before any flow is worked out. */
static Op *last_carrying_loop(const Op *construct, const Capture *capture)
{
    uint32_t first = capture->uses.count - 1;
    Op *loop = NULL;
    for (Op *op = capture->uses.items[first]->op; op != construct; op = op_parent(op))
        loop = op_is(op, OP_ACC_LOOP) ? op : loop;
    while (loop && first && op_contains(loop, capture->uses.items[first - 1]->op))
        first--;
    return op_is_load(capture->uses.items[first]->op) ? loop : NULL;
}

void warn_if_sum_is_lost(Context *context, Arena *arena, LostSums *sums, Op *construct,
                         const Capture *capture)
{
    Op *loop = capture->written && !capture->do_variable && capture->uses.count
                   ? last_carrying_loop(construct, capture)
                   : NULL;
    if (!loop)
        return;
    Analysis analysis = analysis_in(context, arena);
    Place place = place_of(context, capture->variable);
    ScalarFlow inside = scalar_flow_of(&analysis, loop);
    const Scalar *scalar = map_get(&inside.by_root, place.root);
    int64_t combiner = scalar ? reduction_operator(&analysis, scalar) : 0;
    Str name = place_root_name(context, &place);
    if (!combiner || !name.size)
        return;
    Op *function = op_enclosing(construct, TRAIT_ISOLATED);
    if (sums->function != function)
        *sums = (LostSums){function, scalar_flow_of(&analysis, function)};
    if (is_live_after(&sums->flow, &place, loop))
        report_at_op(context, SEVERITY_WARNING, loop,
                     "this loop's result in '%.*s' is lost, because a scalar with no clause is "
                     "firstprivate; add reduction(%s:%.*s) to the construct",
                     STR_ARGS(name), operator_text(combiner), STR_ARGS(name));
}
