/* As in MLIR, definitions are ordered by how many aliases deep they are, then types before
 * attributes, then by name, then by first use. */
#include "core/text/aliases.h"

#include <stdlib.h>

#include "core/text/parser.h"
#include "core/text/printer_internal.h"

typedef struct Alias {
    Attr *attr;
    Str name; /* empty for a node that prints in place */
    uint32_t depth, number;
    bool visited, deferred;
} Alias;

/* Aliases that follow each other and sort alike. Locations come in long runs. */
typedef struct Run {
    Alias **begin, **end;
} Run;

typedef struct Aliases {
    VEC(Alias *) named; /* by first use */
    VEC(Run) runs;      /* of those, in the order of their definitions */
    uint32_t child_depth;
    bool deferring;
} Aliases;

void alias_remember(Context *context, Attr *attr, Str name)
{
    if (attr->kind != KIND_OPAQUE)
        return;
    while (name.size && char_is(name.data[name.size - 1], CHAR_DIGIT))
        name.size--;
    const char *dot = memchr(attr->str.data, '.', attr->str.size);
    if (!dot || !name.size || attr->alias)
        return;
    Str rest = str_between(dot + 1, attr->str.data + attr->str.size);
    if (!str_starts_with(rest, name) || (rest.size > name.size && rest.data[name.size] != '<'))
        return;
    attr->alias = NEW(&context->arena, Alias);
    attr->alias->name = name;
    context->has_aliases = true;
}

void aliases_init(Printer *printer)
{
    printer->aliases = NEW(printer->scratch, Aliases);
}

static Str builtin_alias_name(const Attr *attr)
{
    if (attr_is_location(attr))
        return STR("loc");
    if (attr->kind == KIND_AFFINE_MAP)
        return STR("map");
    if (attr->kind == KIND_DISTINCT && attr->items[0]->kind != KIND_UNIT)
        return STR("distinct");
    if (attr->kind == KIND_AFFINE_SET)
        return STR("set");
    return attr->kind == KIND_TUPLE_TYPE && attr->count > LONGEST_UNALIASED_TUPLE ? STR("tuple")
                                                                                  : (Str){0};
}

void alias_survey(Printer *printer, Attr *attr)
{
    Aliases *aliases = printer->aliases;
    if (!attr->alias) {
        attr->alias = NEW(printer->scratch, Alias);
        attr->alias->name = builtin_alias_name(attr);
    }
    Alias *alias = attr->alias;
    if (!alias->visited && alias->name.size) {
        alias->attr = attr;
        VEC_PUSH(printer->scratch, &aliases->named, alias);
    }
    /* A second visit tells the parts, too, that they are needed before the end. */
    if (!alias->visited || (alias->deferred && !aliases->deferring)) {
        alias->visited = true;
        alias->deferred = aliases->deferring;
        uint32_t sibling_depth = aliases->child_depth;
        aliases->child_depth = 0;
        /* The one part of a file's location is its name. */
        if ((attr->depth || attr->has_named) && attr->kind != KIND_FILE_LOC)
            print_unaliased(printer, attr);
        alias->depth = aliases->child_depth ? aliases->child_depth + 1 : alias->name.size > 0;
        aliases->child_depth = sibling_depth;
    }
    if (alias->depth > aliases->child_depth)
        aliases->child_depth = alias->depth;
}

void alias_survey_deferred(Printer *printer, Attr *location)
{
    printer->aliases->deferring = true;
    alias_survey(printer, location);
    printer->aliases->deferring = false;
}

static int compare_aliases(const Alias *a, const Alias *b)
{
    if (a->depth != b->depth)
        return a->depth < b->depth ? -1 : 1;
    if (attr_is_type(a->attr) != attr_is_type(b->attr))
        return attr_is_type(a->attr) ? -1 : 1;
    return a->name.data == b->name.data ? 0 : str_compare(a->name, b->name);
}

static int compare_runs(const void *left, const void *right)
{
    const Run *a = left, *b = right;
    int order = compare_aliases(*a->begin, *b->begin);
    return order ? order : a->begin < b->begin ? -1 : 1;
}

void aliases_assign_names(Printer *printer)
{
    Aliases *aliases = printer->aliases;
    VEC_FOR_EACH (alias, &aliases->named) {
        if (!aliases->runs.count || compare_aliases(alias[-1], *alias))
            VEC_PUSH(printer->scratch, &aliases->runs, (Run){alias, alias});
        aliases->runs.items[aliases->runs.count - 1].end++;
    }
    if (aliases->runs.count)
        qsort(aliases->runs.items, aliases->runs.count, sizeof(Run), compare_runs);
    Map latest = {.arena = printer->scratch};
    VEC_FOR_EACH (run, &aliases->runs) {
        void **previous = map_str_slot(&latest, (*run->begin)->name);
        for (Alias **alias = run->begin; alias != run->end; *previous = *alias++)
            (*alias)->number = *previous ? ((Alias *)*previous)->number + 1 : 0;
    }
}

bool alias_print(Printer *printer, const Attr *attr)
{
    const Alias *alias = attr->alias;
    if (!alias || !alias->attr)
        return false;
    print_char(printer, attr_is_type(attr) ? '!' : '#');
    print_str(printer, alias->name);
    if (alias->number)
        print_int(printer, alias->number);
    return true;
}

void aliases_print_definitions(Printer *printer, bool deferred)
{
    VEC_FOR_EACH (run, &printer->aliases->runs)
        for (Alias **alias = run->begin; alias != run->end; alias++) {
            if ((*alias)->deferred != deferred)
                continue;
            alias_print(printer, (*alias)->attr);
            print_text(printer, " = ");
            print_unaliased(printer, (*alias)->attr);
            print_char(printer, '\n');
            printer_flush_if_full(printer);
        }
}

void printer_forget(Context *context)
{
    for (uint32_t i = 0; i < context->interned.capacity; i++) {
        Attr *attr = context->interned.hashes[i] ? context->interned.nodes[i] : NULL;
        if (!attr)
            continue;
        attr->text = (Str){0};
        bool is_from_source = attr->kind == KIND_OPAQUE && attr->alias && attr->alias->name.size;
        if (is_from_source)
            *attr->alias = (Alias){.name = attr->alias->name};
        else
            attr->alias = NULL;
    }
}
