#include "core/device/call_graph.h"

#include "core/pass/query/routines.h"
#include "core/pass/query/symbol_uses.h"

typedef struct Node {
    Op *function;
    VEC(struct Node *) callees, callers;
    uint32_t last_walk;
    bool is_marked;
} Node;

struct CallGraph {
    Arena *arena;
    Map nodes; /* by function */
    VEC(Node *) pending;
    OpList reached;
    uint32_t walk_count;
};

static Node *node_of(CallGraph *graph, Op *function)
{
    void **slot = map_slot(&graph->nodes, function);
    if (!*slot)
        *slot = arena_copy(graph->arena, &(Node){.function = function}, sizeof(Node));
    return *slot;
}

CallGraph *call_graph_of(Context *context, Arena *arena, Op *module)
{
    CallGraph *graph = NEW(arena, CallGraph);
    graph->arena = graph->nodes.arena = arena;
    FOR_EACH_OP (function, op_region(module, 0)->first) {
        Node *caller = node_of(graph, function);
        FOR_EACH_NESTED_OP (op, function) {
            Op *symbol = symbol_used_by(context, op);
            if (!op_is_function(symbol))
                continue;
            Node *callee = node_of(graph, symbol);
            VEC_PUSH(arena, &caller->callees, callee);
            VEC_PUSH(arena, &callee->callers, caller);
        }
    }
    return graph;
}

void call_graph_mark(CallGraph *graph, const Op *function)
{
    graph->pending.count = 0;
    VEC_PUSH(graph->arena, &graph->pending, map_get(&graph->nodes, function));
    while (graph->pending.count) {
        Node *node = graph->pending.items[--graph->pending.count];
        for (uint32_t i = 0; !node->is_marked && i < node->callers.count; i++)
            VEC_PUSH(graph->arena, &graph->pending, node->callers.items[i]);
        node->is_marked = true;
    }
}

bool call_graph_is_marked(const CallGraph *graph, const Op *function)
{
    const Node *node = map_get(&graph->nodes, function);
    return node->is_marked;
}

OpList call_graph_reach(CallGraph *graph, Op *function)
{
    uint32_t walk = ++graph->walk_count;
    graph->pending.count = graph->reached.count = 0;
    VEC_PUSH(graph->arena, &graph->pending, node_of(graph, function));
    for (uint32_t i = 0; i < graph->pending.count; i++) {
        const Node *node = graph->pending.items[i];
        VEC_PUSH(graph->arena, &graph->reached, node->function);
        VEC_FOR_EACH (callee, &node->callees) {
            if (!(*callee)->is_marked || (*callee)->last_walk == walk)
                continue;
            (*callee)->last_walk = walk;
            VEC_PUSH(graph->arena, &graph->pending, *callee);
        }
    }
    return graph->reached;
}
