/* The values in a compute construct that the host can work out too. */
#pragma once

#include "core/device/schedule/scheduler.h"

typedef struct HostView {
    Scheduler *scheduler;
    Op *construct;
    Effects *effects; /* NULL until they are needed */
    Map given;        /* values inside that count as the host's */
} HostView;

HostView host_view_of(Scheduler *scheduler, Op *construct);

/* Whether the construct may write the place. */
bool construct_may_write(HostView *view, const Place *place);

/* Whether the entry op is the implicit `copy` or any `firstprivate` of a scalar that the construct
 * does not write. The host's variable then has the value that the code reads. */
bool passes_by_value(HostView *view, Op *entry);

bool host_can_compute(HostView *view, Value *value);

/* Takes a value that it can. */
Value *emit_on_host(HostView *view, Builder *builder, Value *value);
