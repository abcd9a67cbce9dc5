#include "tests/generated/check.h"

#include <stdlib.h>

#include "tests/generated/template.h"

#define HEADING "! check {number}: {description}\n"

static const char other_module[] = HEADING "module other{number}\n"
                                           "use harness\n"
                                           "implicit none\n"
                                           "{in_other_file}\n"
                                           "contains\n"
                                           "{routine_in_other_file}\n"
                                           "end module\n";

static const char check_module[] = HEADING "module module{number}\n"
                                           "use harness\n"
                                           "{use_other}\n"
                                           "implicit none\n"
                                           "{types}\n"
                                           "{in_module}\n"
                                           "contains\n"
                                           "{routine_in_module}\n"
                                           "{heading}\n"
                                           "{in_procedure}\n"
                                           "{route_declaration}\n"
                                           "integer :: r(n), i, j, k, m\n"
                                           "external :: {model}\n"
                                           "{storage_setup}\n"
                                           "{clear}\n"
                                           "{initialize}\n"
                                           "{route_setup}\n"
                                           "{region}\n"
                                           "{route_teardown}\n"
                                           "{expect}\n"
                                           "{storage_teardown}\n"
                                           "{internal_routine}\n"
                                           "end\n"
                                           "end module\n"
                                           "subroutine check{number}\n"
                                           "use module{number}\n"
                                           "{caller}\n"
                                           "end subroutine\n";

static const char region[] = "{enter_parent}\n"
                             "{enter}\n"
                             "{spoil}\n"
                             "{construct}\n"
                             "{wait}\n"
                             "{refresh}\n"
                             "{leave}\n"
                             "{last_wait}\n"
                             "{leave_parent}";

static const char model[] = "subroutine {model}(r, values)\n"
                            "use harness\n"
                            "integer :: r(n), values(n), v{bounds}, i, m\n"
                            "{initialize}\n"
                            "{code}\n"
                            "values = v\n"
                            "end subroutine\n";

/* By depth. */
static const struct {
    const char *loops, *ends, *index;
} loops[MAX_DEPTH] = {
    {"{directive0}\ndo i = 1, 80 * {quarters}", "end do", "i"},
    {"{directive0}\ndo j = 0, 5 * {quarters} - 1\n{directive1}\ndo i = 1, 16", "end do\nend do",
     "(16 * j + i)"},
    {"{directive0}\ndo k = 0, {quarters} - 1\n{directive1}\ndo j = 0, 4\n{directive2}\n"
     "do i = 1, 16",
     "end do\nend do\nend do", "(80 * k + 16 * j + i)"},
};

static const char *either(const char *text, const char *otherwise)
{
    return text ? text : otherwise;
}

static const char *only_if(bool condition, const char *text)
{
    return condition ? text : NULL;
}

/* Numbers and parts of the text that the bindings point to. */
typedef struct Texts {
    char number[32], model[32];
    char *routine, *second_nest;
} Texts;

static void bind_shape(Bindings *names, const Shape *shape)
{
    bind_name(names, "bounds", shape->bounds);
    bind_name(names, "constant_bounds", shape->has_variable_extent ? "(n)" : shape->bounds);
    bind_name(names, "deferred", shape->deferred);
    bind_name(names, "assumed", shape->assumed);
    bind_name(names, "assumed_size", shape->assumed_size);
    bind_name(names, "remapped", shape->remapped);
    bind_name(names, "open", shape->open);
    bind_name(names, "close", shape->close);
    bind_name(names, "first", only_if(shape->bounds, "[1]"));
    bind_name(names, "used", shape->used);
    bind_name(names, "section", shape->section);
    bind_name(names, "clear", only_if(shape->used && !shape->section, "{v} = 0"));
}

static void bind_use(Bindings *names, const Use *use, int depth, Texts *texts)
{
    snprintf(texts->model, sizeof texts->model, "model%td", use - (const Use *)axes[AXIS_USE].rows);
    bind_name(names, "model", texts->model);
    bind_name(names, "initialize",
              use->is_array ? "call begin(r)\n{v}{used} = start" : "call begin(r)\n{v} = 3");
    bind_name(names, "code", "{before}\n{nest}\n{second_nest}\n{after}");
    bind_name(names, "before", use->before);
    bind_name(names, "nest", only_if(use->body, "{loops}\n{iteration}\n{ends}"));
    bind_name(names, "second_nest", only_if(use->second_body, "{loops}\n{second_body}\n{ends}"));
    bind_name(names, "after", use->after);
    bind_name(names, "statements", use->body);
    bind_name(names, "second_body", use->second_body);
    bind_name(names, "quarters", either(use->quarters, "4"));
    bind_name(names, "operator", use->reduction);
    bind_name(names, "loops", loops[depth - 1].loops);
    bind_name(names, "ends", loops[depth - 1].ends);
    bind_name(names, "i", loops[depth - 1].index);
}

static void bind_storage(Bindings *names, const Cell *cell)
{
    const Storage *storage = cell->storage;
    const char *declaration = "{declaration}\n{declare}";
    bind_name(names, "type", cell->type->name);
    bind_name(names, "target", only_if(cell->route->needs_target, ", target"));
    bind_name(names, "types", storage->types);
    bind_name(names, "declaration", storage->declaration);
    bind_name(names, "in_procedure", only_if(storage->home == HOME_PROCEDURE, declaration));
    bind_name(names, "in_module", only_if(storage->home == HOME_MODULE, declaration));
    bind_name(names, "in_other_file", only_if(storage->home == HOME_OTHER_FILE, declaration));
    bind_name(names, "heading", either(storage->heading, "subroutine work({dummies})"));
    bind_name(names, "dummies", storage->dummies);
    bind_name(names, "renames", storage->renames);
    bind_name(names, "caller", either(storage->caller, "call work()"));
    bind_name(names, "storage_setup", storage->setup);
    bind_name(names, "storage_teardown", storage->teardown);
    bind_name(names, "v", either(storage->variable, "v"));
    bind_name(names, "whole_item", either(storage->item, "{v}"));
    bind_name(names, "item", "{whole_item}{section}{beside}");
    bind_name(names, "beside", storage->beside);
    bind_name(names, "guarded", storage->guarded);
    bind_name(names, "enter_parent",
              only_if(storage->has_mapped_parent, "!$acc enter data copyin(x)"));
    bind_name(names, "leave_parent",
              only_if(storage->has_mapped_parent, "!$acc exit data delete(x)"));
}

/* The host's code around the construct. */
static void bind_mapping(Bindings *names, const Cell *cell)
{
    bind_name(names, "declare", cell->mapping->declaration);
    bind_name(names, "enter", cell->mapping->enter);
    bind_name(names, "leave", cell->mapping->leave);
    bind_name(names, "moves", "{mapping_queue} {mapping_condition}");
    bind_name(names, "mapping_queue", cell->queue->of_mapping);
    bind_name(names, "mapping_condition", cell->condition->of_mapping);
    bind_name(names, "spoil", only_if(cell_ignores_host_copy(cell), "if (apart) {v}{used} = 1"));
    bind_name(names, "queue_wait", cell->queue->wait);
    bind_name(names, "wait",
              cell_captures_value(cell)
                  ? "{v}{used} = {v}{used} - 1\n{queue_wait}\n{v}{used} = {v}{used} + 1"
                  : "{queue_wait}");
    bind_name(names, "refresh", only_if(cell->mapping->enter, cell->condition->after));
    bind_name(names, "last_wait", only_if(cell->queue->of_mapping, "!$acc wait"));
    bind_name(names, "expect",
              cell_keeps_variable(cell) ? "seen = {v}{used}\ncall expect({model}, r, seen)"
                                        : "call expect({model}, r)");
}

/* A reduction is on every loop with a directive, and a private clause on the innermost. */
static void bind_loop_directives(Bindings *names, const Cell *cell)
{
    static const struct {
        const char *directive, *levels, *outer, *innermost;
    } at[MAX_DEPTH] = {
        {"directive0", "levels0", "{first_loop} {levels0} {reduced}",
         "{first_loop} {levels0} {reduced} {privates}"},
        {"directive1", "levels1", "!$acc loop {levels1} {reduced}",
         "!$acc loop {levels1} {reduced} {privates}"},
        {"directive2", "levels2", NULL, "!$acc loop {levels2} {reduced} {privates}"},
    };
    const char *const *levels = cell->nest->levels;
    for (int i = 0; i < MAX_DEPTH; i++) {
        bool is_innermost = i + 1 == MAX_DEPTH || !levels[i + 1];
        bind_name(names, at[i].levels, levels[i]);
        bind_name(names, at[i].directive,
                  only_if(levels[i], is_innermost ? at[i].innermost : at[i].outer));
    }
    bool is_on_loops = cell->clause->is_on_loops;
    bind_name(names, "reduction", "reduction({operator}:{v}{section})");
    bind_name(names, "reduced", only_if(is_on_loops && cell->use->reduction, "{reduction}"));
    bind_name(names, "privates", "{private_v} {private_w}");
    bind_name(names, "private_v",
              only_if(is_on_loops && cell->use->is_temporary, "private({v}{section})"));
    bind_name(names, "private_w", only_if(cell->route->is_private_pointer, "private(w)"));
}

static void bind_construct(Bindings *names, const Cell *cell)
{
    const Construct *construct = cell->construct;
    bind_name(
        names, "construct",
        construct->is_combined
            ? "{code}"
            : "!$acc {compute} {clauses} {gang_pointer}\n{point}\n{code}\n!$acc end {compute}");
    bind_name(names, "gang_pointer", only_if(cell->route->is_gang_pointer, "private(w)"));
    bind_name(names, "point", only_if(cell->route->is_gang_pointer, "w => {v}"));
    bind_name(names, "first_loop",
              construct->is_combined ? "!$acc {compute} loop {clauses}" : "!$acc loop");
    bind_name(names, "compute", construct->directive);
    bind_name(names, "clauses", "{sizes} {clause} {alias_clause} {queue} {condition}");
    bind_name(names, "sizes", construct->sizes);
    bind_name(names, "clause", cell->clause->text);
    bind_name(names, "queue", cell->queue->of_construct);
    bind_name(names, "condition", cell->condition->of_construct);
    /* A scalar's associate name would be firstprivate. */
    bind_name(names, "alias_clause",
              only_if(cell->route->is_outer_alias && !cell->route->needs_target &&
                          !cell->use->is_array && !construct->is_kernels,
                      "copy(w)"));
    bind_loop_directives(names, cell);
}

static bool has_routine_in_other_file(const Cell *cell)
{
    return cell->route->is_in_other_file ||
           (cell->route->needs_declare && cell->storage->home == HOME_OTHER_FILE);
}

/* Within a routine the index is its argument, and so may the variable be. */
static char *expand_routine(Bindings names, const Route *route)
{
    if (route->iteration)
        bind_name(&names, "i", "i");
    if (route->takes_argument)
        bind_name(&names, "v", "v");
    return template_expand(&names, either(route->routine, ""));
}

/* The second nest has no reduction, and sees only a name that is made outside the construct. */
static char *expand_second_nest(Bindings names, const Route *route)
{
    if (route->code)
        bind_name(&names, "v", "v");
    bind_name(&names, "w", "{outer_w}");
    bind_name(&names, "reduced", NULL);
    return template_expand(&names, "{second_nest}");
}

static void bind_route(Bindings *names, const Cell *cell, Texts *texts)
{
    const Route *route = cell->route;
    bind_name(names, "route_declaration", route->declaration);
    bind_name(names, "route_setup", route->setup);
    bind_name(names, "route_teardown", route->teardown);
    bind_name(names, "w", either(route->other_name, "{v}"));
    bind_name(names, "outer_w", route->is_outer_alias || route->is_gang_pointer ? "w" : "{v}");
    bind_name(names, "iteration", "{route_iteration}\n{guarded}");
    bind_name(names, "route_iteration", either(route->iteration, "{statements}"));

    texts->second_nest = expand_second_nest(*names, route);
    bind_name(names, "second_nest", texts->second_nest);
    bind_name(names, "region", region);
    texts->routine = expand_routine(*names, route);
    bool is_elsewhere = has_routine_in_other_file(cell);
    if (route->region)
        bind_name(names, "region", route->region);
    if (route->code)
        bind_name(names, "code", route->code);
    bind_name(names, "routine", texts->routine);
    bind_name(names, "routine_in_other_file", only_if(is_elsewhere, "{routine}"));
    bind_name(names, "routine_in_module",
              only_if(!is_elsewhere && !route->is_internal, "{routine}"));
    bind_name(names, "internal_routine", only_if(route->is_internal, "contains\n{routine}"));
}

void write_check(FILE *file, FILE *other_file, const Cell *cell, unsigned long number)
{
    Bindings names = {0};
    Texts texts;
    bool has_other = cell->storage->home == HOME_OTHER_FILE || has_routine_in_other_file(cell);
    snprintf(texts.number, sizeof texts.number, "%lu", number);
    bind_name(&names, "number", texts.number);
    bind_name(&names, "description", cell->description);
    bind_name(&names, "use_other", only_if(has_other, "use other{number}{renames}"));
    bind_name(&names, "acc", "!$acc");
    bind_shape(&names, cell->shape);
    bind_use(&names, cell->use, cell->nest->depth, &texts);
    bind_storage(&names, cell);
    bind_mapping(&names, cell);
    bind_construct(&names, cell);
    bind_route(&names, cell, &texts);

    if (has_other)
        template_write(other_file, &names, other_module);
    template_write(file, &names, check_module);
    free(texts.routine);
    free(texts.second_nest);
}

void write_model(FILE *file, const Use *use)
{
    Bindings names = {0};
    Texts texts;
    bind_shape(&names, axis_row(AXIS_SHAPE, use->is_array));
    bind_use(&names, use, 1, &texts);
    bind_name(&names, "v", "v");
    bind_name(&names, "w", "v");
    bind_name(&names, "outer_w", "v");
    bind_name(&names, "acc", "!");
    bind_name(&names, "directive0", NULL);
    bind_name(&names, "iteration", "{statements}");
    template_write(file, &names, model);
}
