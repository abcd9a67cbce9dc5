/* Which memory the addresses of a function may point at. Addresses that meet, in a variable or at
 * a branch, are taken to point at one pool from then on, so the analysis takes linear time. */
#pragma once

#include "core/device/threads/internal.h"

/* A bit for each pool that threads share. Pools that have one in common may overlap. */
typedef uint64_t PoolSet;

#define ANY_OUTSIDE ((PoolSet)1)          /* all that no `noalias` parameter leads to */
#define ROUTINE_LOCALS ((PoolSet)1 << 47) /* what routines keep in shared memory */
#define OWNED_POOLS (~(PoolSet)0 << 47)   /* that, and the function's own storage */

typedef struct Pool {
    struct Pool *same;    /* see pool_root */
    struct Pool *pointee; /* what the addresses stored here point at */
    PoolSet set;
    Group owner; /* the widest that makes storage here */
    bool is_outside, has_lane_storage;
    bool must_be_shared, is_shared, is_written;
    bool is_locked; /* or may be: a routine has an atomic on it */
    VEC(struct GroupStep *) writers;
} Pool;

typedef struct Storage {
    Op *op;
    Scope *owner;
    Pool *pool;
} Storage;

typedef struct Memory {
    Threads *threads;
    Analysis *analysis;
    Map pools; /* by value, and by op for what goes in and out of its regions */
    VEC(Pool *) all;
    VEC(Storage) storage;
    Pool *globals;
    Scope alone; /* of the code of an atomic update */
} Memory;

Memory *memory_of(Threads *threads);

/* What stands for all that has been merged with the pool. */
Pool *pool_root(Pool *pool);
Pool *pool_of(Memory *memory, const Value *address);

typedef struct Touch {
    Pool *pool;
    unsigned effect;
} Touch;
typedef VEC(Touch) Touches;

/* An atomic read counts, since it may give each thread another value. */
static inline bool touch_changes(const Touch *touch)
{
    return touch->effect & (EFFECT_WRITE | EFFECT_ATOMIC);
}

/* Adds what the op itself, and not those inside it, reads and writes. */
void add_touches(Memory *memory, Op *op, Touches *touches);

/* placement.c. Moves the shared storage that shared memory has no room for to the heap, and sets
 * `moved` if there is any. Returns false after an error. */
bool move_to_heap(Memory *memory, bool *moved);
/* The bytes of shared memory that a kernel may use for itself. */
int64_t shared_room_of_kernel(Context *context, Op *kernel);
/* Moves the rest to shared memory. */
void move_to_shared_memory(Memory *memory);
/* How many of a gang's workers may each have the storage; 1 if it is the gang's. */
int64_t copy_count(const Threads *threads, const Storage *storage);
/* Where this worker's part is, of `bytes` each. */
Value *emit_worker_part(const Threads *threads, Builder *builder, Value *start, Value *bytes);

/* workspaces.c. The plan is made before the steps are emitted, and used after. */
typedef VEC(struct Workspace *) Workspaces;
Workspaces plan_workspaces(Memory *memory);
void use_workspaces(Threads *threads, Workspaces workspaces);
