/* Which functions of a module name which. Many kernels may share a deep tree of routines, so a
 * question first marks the functions that matter, and then walks only the calls that lead there. */
#pragma once

#include "core/ir/op.h"

typedef struct CallGraph CallGraph;

/* Of the functions that the module has now. */
CallGraph *call_graph_of(Context *context, Arena *arena, Op *module);

/* Marks the function, and all that may call it. */
void call_graph_mark(CallGraph *graph, const Op *function);
bool call_graph_is_marked(const CallGraph *graph, const Op *function);

/* The function, and then the marked ones that it may call: itself again if it is one of those. The
 * list lasts until the next call. */
OpList call_graph_reach(CallGraph *graph, Op *function);
