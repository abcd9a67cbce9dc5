/* flang has no recipe for a private string, or for a record with allocatable components, and a loop
 * has no clause that does what `local_init` does. Such a copy becomes a variable of a BLOCK: around
 * the body of a loop, or around all of a compute construct. */
#include "client/flang/repair/repairs.h"
#include "client/flang/repair/symbols.h"

static bool lacks_recipe(const Source *source, const Variable *variable)
{
    bool is_record = has_prefix(variable->type, "type("),
         is_class = has_prefix(variable->type, "class(");
    return (is_string(variable) && !variable->rank) ||
           ((is_record || is_class) && flang_said(source, "privatizing derived type")) ||
           (is_class && flang_said(source, "Unsupported boxed type"));
}

static bool allocates(Statement *construct, const char *name)
{
    FOR_EACH_WITHIN (statement, construct) {
        Span objects = inside(statement->rest);
        if (statement->kind == STATEMENT_ALLOCATE && find(objects, name) != objects.end)
            return true;
    }
    return false;
}

/* A private copy has no value, but has what is allocated in the original. */
static const char *initialize(Source *source, const char *own, const Variable *variable,
                              bool has_value)
{
    if (!has_value && (variable->is_pointer || (is_string(variable) && !variable->is_allocatable)))
        return "";
    return text_of(source,
                   variable->is_pointer       ? "%s => @"
                   : variable->is_allocatable ? "if (allocated(@)) %s = @"
                                              : "%s = @",
                   own);
}

static void make_local(Source *source, Statement *body, Span item, const char *own,
                       const char *opening)
{
    enum {
        MOST_USES = 2 * 15 + 3 /* in the bounds of any rank, the length and the first value */
    };
    Span original = new_tokens(source, "@", &item), uses[MOST_USES];
    for (size_t i = 0; i < COUNT_OF(uses); i++)
        uses[i] = original;
    substitute_within(source, body, original, own);
    insert_after(source, body, opening, uses);
    insert_at_end(source, body, "end block");
}

static void repair_clause(Source *source, Statement *directive, const Clause *clause)
{
    bool is_first = strcmp(clause->name, "firstprivate") == 0;
    bool is_local = strcmp(clause->name, "local_init") == 0;
    FOR_EACH_PART (item, clause->items) {
        Variable variable;
        if (!is_word(item.end->prev) || !find_variable(source, item.begin, &variable) ||
            !(is_local || lacks_recipe(source, &variable)))
            continue;
        const char *own = make_up_name(source, item.end->prev->text);
        const char *declaration = declare_like(source, directive, item.begin, &variable, own);
        if (!declaration || (is_loop_directive(directive) && !first_loop_in(directive)))
            continue;
        if (is_first && directive->kind == DIRECTIVE_COMBINED)
            split_combined(source, directive);
        Statement *body = directive->kind == DIRECTIVE_COMPUTE
                              ? directive
                              : innermost_shared_loop(first_loop_in(directive));
        /* flang would not find the next loop of a `collapse(force:)` in a BLOCK. */
        Clause collapse = find_clause(directive, "collapse");
        if (collapse.name && first_loop_in(body) && directive_of(first_loop_in(body)))
            remove_clause(source, directive, &collapse);
        bool has_value = is_first || is_local;
        const char *start = has_value || !allocates(body, item.begin->text)
                                ? initialize(source, own, &variable, has_value)
                                : "";
        make_local(source, body, item, own, text_of(source, "block; %s; %s", declaration, start));
        remove_item(source, directive, clause, item);
        outline(source);
    }
}

/* Inner directives go first, or their items would be renamed before they are looked up.
 * `firstprivate` goes last, since it may move the other clauses to a directive of their own. */
void repair_private_copies(Source *source)
{
    static const char *const names[] = {"private", "local_init", "firstprivate"};
    for (Statement *directive = source->edge.prev; directive != &source->edge;
         directive = directive->prev)
        for (size_t i = 0; i < COUNT_OF(names) && is_executable_directive(directive); i++)
            FOR_EACH_ACC_CLAUSE (clause, directive)
                if (strcmp(clause.name, names[i]) == 0)
                    repair_clause(source, directive, &clause);
}
