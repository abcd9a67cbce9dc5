/* The boxes of elements that a parallel loop reads from arrays which it does not write. */
#pragma once

#include "core/device/schedule/analysis/linear.h"
#include "core/pass/query/fortran.h"

/* In each dimension, the subscripts are `origin` plus a number from `least` to `most`. The origin
 * is a sum of the loop's own variables and of values that it does not change. */
typedef struct Window {
    OpList elements; /* the hlfir.designate ops; every iteration runs the first */
    Place place;
    uint32_t rank;
    Linear *origin;
    int64_t least[MAX_RANK], most[MAX_RANK];
    int64_t reads; /* that each iteration is sure to make */
} Window;

typedef VEC(Window) Windows;

/* Each iteration reads an element on every face of a window, so all of it lies in memory that the
 * device has. Elements that are read under a condition join a window if they lie within it. */
Windows find_windows(LoopView *view);

/* What the window's origin multiplies one of the loop's variables by. */
int64_t window_slope(LoopView *view, const Window *window, uint32_t dimension, uint32_t variable);

/* The most trips that one of the loop's variables can make, by steps of 1; 0 if that is unknown. */
int64_t most_trips(LoopView *view, uint32_t variable);
