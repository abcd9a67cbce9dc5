/* Section numbers are those of OpenACC 3.3. */
#include "tests/generated/cell.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

/* Cells that flang 22 mistranslates even without their directives, as patterns over their
 * descriptions. A cell that we get wrong never belongs here. */
static const struct {
    const char *pattern, *reason;
} left_out[] = {
    {"storage=!(*allocatable|*pointer) type=*use=forall route=?(gang-)pointer *",
     "it is no oracle: with no directives it overlooks the pointer, and makes no temporary"},
};

static bool is_in_aggregate(const Storage *storage)
{
    return storage->is_component || storage->is_element;
}

/* 2.6.2, and the glossary: a pointer, an allocatable and a record are aggregates. */
static bool is_implied_firstprivate(const Cell *cell)
{
    const Clause *clause = cell->clause;
    bool is_scalar =
        !cell->use->is_array && !cell->storage->is_indirect && !is_in_aggregate(cell->storage);
    bool is_reduced = clause->is_reduction ||
                      (clause->is_on_loops && cell->use->reduction && cell->construct->is_combined);
    return is_scalar && !cell->construct->is_kernels && !cell->mapping->is_visible &&
           !clause->is_data && !clause->is_private && !is_reduced;
}

bool cell_is_private(const Cell *cell)
{
    return cell->clause->is_private || is_implied_firstprivate(cell);
}

bool cell_keeps_variable(const Cell *cell)
{
    const Use *use = cell->use;
    bool is_private_to_loop =
        use->is_do_variable || (use->is_temporary && cell->clause->is_on_loops);
    /* A temporary array is set only in part. */
    bool is_lost =
        cell->clause->skips_download || (cell->clause->skips_upload && use->is_temporary);
    return !use->writes ||
           (!cell_is_private(cell) && !is_private_to_loop && (cell->mapping->enter || !is_lost));
}

bool cell_ignores_host_copy(const Cell *cell)
{
    return cell->mapping->enter && !cell_is_private(cell) && !cell->condition->is_on_host &&
           !cell->queue->of_mapping;
}

bool cell_captures_value(const Cell *cell)
{
    return cell->queue->wait && !cell->queue->of_mapping && !cell->use->writes &&
           (cell->route->names_original ? cell->route->is_internal && is_implied_firstprivate(cell)
                                        : cell_is_private(cell));
}

static bool is_fortran(const Cell *cell)
{
    const Storage *storage = cell->storage;
    const Use *use = cell->use;
    const Route *route = cell->route;
    return use->is_array == (cell->shape->bounds != NULL) &&
           !(use->is_array ? storage->needs_scalar : storage->needs_array) &&
           (!storage->needs_section || (cell->shape->section && !route->other_name)) &&
           (!cell->shape->has_variable_extent || storage->takes_any_extent) &&
           (!use->needs_integer || cell->type->is_integer) &&
           !(use->needs_order && cell->type->is_complex) &&
           !(use->is_do_variable && (is_in_aggregate(storage) || route->iteration)) &&
           !(route->is_internal && storage->is_construct_entity) &&
           !(route->needs_target && storage->is_equivalenced) && (use->body || !route->iteration);
}

/* Whether all that the construct uses is on the device, with a value if it needs one. */
static bool has_data(const Cell *cell)
{
    const Storage *storage = cell->storage;
    const Mapping *mapping = cell->mapping;
    const Clause *clause = cell->clause;
    bool is_named = mapping->is_visible || clause->is_data;
    bool is_part = is_in_aggregate(storage) && !storage->item;

    if (mapping->declaration && !storage->is_declarable)
        return false;
    if (mapping->needs_module && (storage->home == HOME_PROCEDURE || storage->is_indirect))
        return false;
    if (cell->route->needs_declare && (!mapping->declaration || storage->home == HOME_PROCEDURE))
        return false;
    if (!mapping->enter && (clause->needs_mapping || cell->queue->of_mapping))
        return false;
    if (clause->skips_upload && !cell->use->sets_first && (clause->is_private || !mapping->enter))
        return false;
    /* An implied clause is for the whole variable, and attaches nothing. */
    if (cell->shape->section)
        return !storage->item && (is_named || clause->is_private || clause->is_reduction) &&
               !cell->route->other_name && !cell->route->takes_argument;
    return !is_part || is_named || clause->is_private ||
           (mapping->enter ? storage->has_mapped_parent : !storage->is_indirect);
}

/* For a use whose body has one, which may have a reduction. */
static bool has_room_for_vector_loop(const Cell *cell)
{
    for (int i = 0; i < MAX_DEPTH; i++)
        if (cell->nest->levels[i] &&
            fnmatch("@(*vector*|tile*)", cell->nest->levels[i], FNM_EXTMATCH) == 0)
            return false;
    if (cell->route->routine && cell->route->iteration)
        return false;
    return !strstr(cell->use->body, "reduction") ||
           (!cell->storage->is_component &&
            (cell->clause->is_on_loops || !(cell->route->code || is_implied_firstprivate(cell))));
}

/* Whether the directives may have these clauses, and mean the same for every name. */
static bool has_valid_clauses(const Cell *cell)
{
    const Clause *clause = cell->clause;
    const Construct *construct = cell->construct;
    const Use *use = cell->use;
    bool has_directive = cell->nest->levels[0] != NULL;
    bool is_reduced = clause->is_reduction || (clause->is_on_loops && use->reduction);

    if (construct->is_combined &&
        (!has_directive || !use->body || use->before || use->second_body || use->after))
        return false;
    if ((clause->is_private || clause->is_reduction) && construct->is_kernels)
        return false;
    /* On a combined construct these are the loop's. */
    if (construct->is_combined &&
        (clause->is_reduction || (clause->is_private && clause->skips_upload)))
        return false;
    if (clause->is_on_loops && (!has_directive || !(use->reduction || use->is_temporary)))
        return false;
    if (clause->is_reduction && (!use->reduction || use->before || use->second_body))
        return false;
    /* 2.5.15 allows no member of a record, and 2.6.2 no implied firstprivate under a loop's. */
    if (is_reduced && (cell->storage->is_component || is_implied_firstprivate(cell)))
        return false;
    if (cell->route->is_private_pointer && !has_directive)
        return false;
    /* 2.9.11: a loop in a routine may reduce only a private variable. */
    if (cell->route->code && (construct->is_combined || construct->is_kernels ||
                              cell->storage->guarded || (use->reduction && clause->is_on_loops)))
        return false;
    if (cell->route->is_gang_pointer && (construct->is_combined || construct->is_kernels ||
                                         clause->is_on_loops || use->is_do_variable))
        return false;
    if (use->has_vector_loop && !has_room_for_vector_loop(cell))
        return false;
    if (cell->route->names_original && clause->is_private && is_in_aggregate(cell->storage))
        return false;
    return !(cell->route->names_original && use->writes &&
             (cell_is_private(cell) || is_reduced || clause->is_on_loops || use->is_do_variable));
}

static bool is_free_of_races(const Cell *cell)
{
    const Nest *nest = cell->nest;
    const Use *use = cell->use;
    bool has_copy_per_gang = cell_is_private(cell) || cell->clause->is_reduction;

    if (cell->construct->has_many_gangs && (!nest->is_shared_by_gangs || use->needs_one_gang ||
                                            (use->before && use->writes && !has_copy_per_gang)))
        return false;
    /* The host would run the construct while its data is still being copied. */
    if (cell->condition->after && cell->queue->of_mapping && !cell->queue->wait)
        return false;
    /* 2.9.6, 2.9.7 */
    if (nest->is_ordered || (!nest->is_independent && cell->construct->is_kernels))
        return true;
    if (use->is_ordered)
        return false;
    if (use->is_do_variable || !(use->reduction || use->is_temporary))
        return true;
    if (cell->clause->is_on_loops)
        return true;
    /* A loop with no level may get lanes too. They would share a routine's argument, and a sum that
     * no clause reduces. */
    bool needs_gang_loop = cell->route->code || (use->reduction && !cell->clause->is_reduction);
    return has_copy_per_gang && !nest->names_lanes && !use->second_body &&
           (!needs_gang_loop || strcmp(nest->levels[0], "gang") == 0);
}

static bool is_left_out(const Cell *cell)
{
    for (size_t i = 0; i < sizeof left_out / sizeof *left_out; i++)
        if (fnmatch(left_out[i].pattern, cell->description, FNM_EXTMATCH) == 0)
            return true;
    return false;
}

static void describe(Cell *cell, const size_t rows[static AXIS_COUNT])
{
    char *end = cell->description;
    for (Axis axis = 0; axis < AXIS_COUNT; axis++)
        end += sprintf(end, "%s%s=%s", axis ? " " : "", axes[axis].name,
                       *(const char *const *)axis_row(axis, rows[axis]));
}

static bool make_cell(const size_t rows[static AXIS_COUNT], Cell *cell)
{
#define ROW(axis) axis_row(axis, rows[axis])
    cell->storage = ROW(AXIS_STORAGE);
    cell->type = ROW(AXIS_TYPE);
    cell->shape = ROW(AXIS_SHAPE);
    cell->mapping = ROW(AXIS_MAPPING);
    cell->clause = ROW(AXIS_CLAUSE);
    cell->construct = ROW(AXIS_CONSTRUCT);
    cell->nest = ROW(AXIS_NEST);
    cell->use = ROW(AXIS_USE);
    cell->route = ROW(AXIS_ROUTE);
    cell->queue = ROW(AXIS_QUEUE);
    cell->condition = ROW(AXIS_CONDITION);
    if (!is_fortran(cell) || !has_data(cell) || !has_valid_clauses(cell) ||
        !is_free_of_races(cell) ||
        (cell->use->has_result_in_variable && !cell_keeps_variable(cell)))
        return false;
    describe(cell, rows);
    return !is_left_out(cell);
}

/* SplitMix64 */
static uint64_t next_random(uint64_t *state)
{
    uint64_t bits = *state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

/* Few cells conform, and drawing all axes afresh would favour the rows that go with anything. So
 * four keep their first rows for many tries. Half of the constructs have no queue, and half no
 * condition, since those matter only to the host's code. */
Cell cell_draw(uint64_t seed, uint64_t number)
{
    enum {
        TRIES = 4000,
    };
    uint64_t state = next_random(&seed) + number;
    state = next_random(&state);
    size_t rows[AXIS_COUNT];
    for (Cell cell;;) {
        unsigned kept = 1U << AXIS_STORAGE | 1U << AXIS_USE | 1U << AXIS_CLAUSE |
                        1U << next_random(&state) % AXIS_COUNT;
        for (int tries = 0; tries < TRIES; tries++) {
            for (Axis axis = 0; axis < AXIS_COUNT; axis++) {
                if (tries && kept >> axis & 1)
                    continue;
                bool is_plain = axis >= AXIS_QUEUE && next_random(&state) % 2;
                rows[axis] = is_plain ? 0 : next_random(&state) % axes[axis].count;
            }
            if (make_cell(rows, &cell))
                return cell;
        }
    }
}
