/* What a kernel needs, with all the routines that it may call. No one file knows that, so each
 * registers its symbols and the names that they use, and the first launch walks them. */
#include <search.h>
#include <string.h>

#include "runtime/offload/unit.h"

enum {
    /* A GPU sets the stack aside for every thread that it can hold: 16 KiB are about 4 GB on the
     * largest. So recursion gets room for some rounds, within these bounds. */
    RECURSION_ROUNDS = 32,
    LEAST_RECURSION_ROOM = 16 << 10,
    MOST_RECURSION_ROOM = 32 << 10,
};

typedef struct Reach {
    uint64_t number;
    Module *module;
    LoadedKernel *kernel;
    KernelInfo *info;
    bool may_recurse;
    size_t longest_round; /* bytes of stack, from a call of a routine to its next */
} Reach;

static int by_name(const void *left, const void *right)
{
    return strcmp(((const UnitSymbol *)left)->name, ((const UnitSymbol *)right)->name);
}

void acckiln_add_symbol(Unit **unit, const char *name, const char *uses, int64_t flags,
                        int64_t stack_size, int64_t heap_size, int64_t shared_size)
{
    UnitSymbol *symbol = acckiln_new(sizeof *symbol);
    *symbol = (UnitSymbol){.name = name,
                           .uses = uses,
                           .flags = (uint32_t)flags,
                           .stack_size = (size_t)stack_size,
                           .heap_size = (size_t)heap_size,
                           .shared_size = (size_t)shared_size};
    if (!tsearch(symbol, &(*unit)->symbols, by_name))
        acckiln_out_of_memory();
}

static UnitSymbol *symbol_in(const Unit *unit, const char *name)
{
    UnitSymbol *const *found = tfind(&(UnitSymbol){.name = name}, &unit->symbols, by_name);
    return found ? *found : NULL;
}

static size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

static void use_global(Reach *reach, const char *pointer, bool is_written)
{
    LoadedKernel *kernel = reach->kernel;
    for (size_t i = 0; i < kernel->globals.count; i++)
        if (strcmp(kernel->globals.items[i].binding->global->pointer, pointer) == 0) {
            kernel->globals.items[i].is_written |= is_written;
            return;
        }
    for (size_t i = 0; i < reach->module->bindings.count; i++)
        if (strcmp(reach->module->bindings.items[i].global->pointer, pointer) == 0)
            LIST_PUSH(&kernel->globals,
                      (UsedGlobal){&reach->module->bindings.items[i], is_written});
}

static size_t visit(Reach *reach, const Unit *unit, UnitSymbol *symbol, size_t stack_above);

/* Returns the stack that a call of the name takes. */
static size_t follow(Reach *reach, const Unit *unit, const UnitSymbol *user, const char *name)
{
    size_t stack_above = user->stack_above + user->stack_size, stack = 0;
    UnitSymbol *symbol = symbol_in(unit, name);
    if (symbol && !(symbol->flags & SYMBOL_IS_EXPORTED))
        return visit(reach, unit, symbol, stack_above);
    for (size_t i = 0; i < reach->module->units.count; i++) {
        const Unit *other = reach->module->units.items[i];
        symbol = symbol_in(other, name);
        if (!symbol || !(symbol->flags & SYMBOL_IS_EXPORTED))
            continue;
        stack = larger(stack, visit(reach, other, symbol, stack_above));
        if (!(symbol->flags & SYMBOL_IS_JOINT))
            return stack;
    }
    use_global(reach, name, user->flags & SYMBOL_WRITES_GLOBALS);
    return stack;
}

/* Returns the stack of its deepest chain of calls, with no routine in it twice. */
static size_t visit(Reach *reach, const Unit *unit, UnitSymbol *symbol, size_t stack_above)
{
    if (symbol->walk == reach->number && symbol->is_open) {
        reach->may_recurse = true;
        reach->longest_round = larger(reach->longest_round, stack_above - symbol->stack_above);
        return 0;
    }
    if (symbol->walk == reach->number)
        return symbol->stack_from_here;
    symbol->walk = reach->number;
    symbol->stack_above = stack_above;
    reach->may_recurse |= !!(symbol->flags & SYMBOL_CALLS_ADDRESS);
    reach->info->uses_heap |= !!(symbol->flags & SYMBOL_USES_HEAP);
    reach->info->heap_size += symbol->heap_size;
    reach->info->shared_size += symbol->shared_size;

    size_t deepest = 0;
    symbol->is_open = true;
    for (const char *name = symbol->uses; *name; name += strlen(name) + 1)
        deepest = larger(deepest, follow(reach, unit, symbol, name));
    symbol->is_open = false;
    return symbol->stack_from_here = symbol->stack_size + deepest;
}

void acckiln_find_reach(Module *module, const Unit *unit, LoadedKernel *kernel, KernelInfo *info)
{
    static uint64_t walks;
    Reach reach = {++walks, module, kernel, .info = info};
    UnitSymbol *symbol = symbol_in(unit, info->name);
    size_t stack = symbol ? visit(&reach, unit, symbol, 0) : 0;
    size_t room = larger(RECURSION_ROUNDS * reach.longest_round, LEAST_RECURSION_ROOM);
    if (reach.may_recurse)
        info->stack_size = stack + (room < MOST_RECURSION_ROOM ? room : MOST_RECURSION_ROOM);
}
