/* Finds the code of a module that runs on the device: compute constructs, routines, and the
 * functions and recipes that those use, however indirectly. */
#pragma once

#include "core/pass/query/routines.h"

typedef struct DeviceCode {
    OpList constructs;
    OpList functions; /* with or without a body, a routine directive or a specialization */
    OpList bodies;    /* recipes, and those functions that are not bound to others */
} DeviceCode;

DeviceCode device_code_of(const Routines *routines, Arena *arena, Op *module);

/* The compute constructs that are in no other, and in no module inside this one. */
OpList outer_compute_constructs(Arena *arena, Op *module);
