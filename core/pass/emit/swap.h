/* Builds atomic accesses to an integer behind an !llvm.ptr. */
#pragma once

#include "core/pass/emit/control.h"

/* Makes an LLVM load, atomicrmw or cmpxchg relaxed, and returns its result. `scope` names the
 * threads that share the memory; NULL stands for all. */
Value *relax(Context *context, Op *op, SlotName ordering, const char *scope);

/* Returns what was there, which has become `wanted` if it was `expected`. */
Value *emit_compare_and_swap(Builder *builder, Value *pointer, Value *expected, Value *wanted,
                             const char *scope);

/* A loop that changes the integer by compare-and-swap. */
typedef struct Swap {
    While loop;
    Value *pointer, *old;
    const char *scope;
} Swap;

/* Moves the builder into the loop, where `old` is the value to be replaced. */
Swap swap_begin(Builder *builder, Value *pointer, Value *first_guess, const char *scope);
/* Moves the builder past the loop, and returns the value that `wanted` has replaced. */
Value *swap_end(Builder *builder, Swap swap, Value *wanted);
