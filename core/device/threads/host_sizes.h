/* Works out on the host, before a launch, the sizes of the arrays that its kernel allocates. */
#pragma once

#include "core/device/threads/memory.h"

/* What is done to a stack slot, under any of its names. */
typedef struct SlotUses {
    OpList stores, loads;
    bool has_others; /* that may change it */
} SlotUses;

typedef struct Planner {
    Threads *threads;
    Map slots;
    Map on_host;
    Builder host;
    bool has_guessed, has_widened; /* for the size at hand */
    bool is_trying;                /* whether a section's own extent can be found */
} Planner;

const SlotUses *uses_of_slot(Planner *planner, Value *address);
/* `extents` stand for the allocation's operands. */
Value *emit_allocation_bytes(Builder *builder, const Op *allocation, Values extents);
/* Builds the size of one copy before the launch. Returns NULL if the host cannot tell it. */
Value *find_host_bytes(Planner *planner, const Op *allocation);
