/* The values in a compute construct that the host can work out too. */
#pragma once

#include "core/device/schedule/scheduler.h"

typedef struct HostView {
    Scheduler *scheduler;
    Op *construct;
    Effects *effects;       /* NULL until they are needed */
    Map given;              /* values inside that count as the host's */
    Map newest;             /* a scalar's clause, to a variable of the host that has its value */
    bool is_estimate;       /* the host's values will do, even if the device has newer ones */
    bool keeps_allocations; /* the host's allocatables have the shapes that the construct sees */
} HostView;

HostView host_view_of(Scheduler *scheduler, Op *construct);

/* A scalar for the thread that meets the construct. */
Value *emit_host_variable(const HostView *view, Type *element, bool is_fortran);

/* Waits for the construct's queue, if it has one. */
void emit_wait(const HostView *view, Builder *builder);

/* Whether the construct may write the place. */
bool construct_may_write(HostView *view, const Place *place);

/* Whether the entry op is the implicit `copy` or any `firstprivate` of a scalar that the construct
 * does not write. Each launch can then have a clause of its own. */
bool passes_by_value(HostView *view, Op *entry);

/* The data clause of an allocatable, or of the record that it is a component of; or NULL. The host
 * can then have its address too. */
Op *clause_of_allocatable(const HostView *view, Value *address);

/* Whether the device has a copy of the clause's variable. */
Value *emit_is_on_device(const HostView *view, Builder *builder, Op *entry);

bool host_can_compute(HostView *view, Value *value);

/* Takes a value that it can. */
Value *emit_on_host(HostView *view, Builder *builder, Value *value);
