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

/* NULL if the type has no name here. A module that gives the variable may give its type too. */
static const char *declare_type(Source *source, Statement *directive, Span item,
                                const Variable *variable)
{
    const char *type = variable->type, *inner = strchr(type, '(') + 1;
    bool is_indirect = variable->is_pointer || variable->is_allocatable;
    if (has_varying_length(variable))
        return text_of(source, "character(%s%s", is_indirect ? ":" : "@%len", strrchr(type, ','));
    if (!has_prefix(type, "type(") && !has_prefix(type, "class("))
        return type;
    if (has_prefix(type, "class(") && !is_indirect)
        return NULL;
    const char *name = text_of(source, "%.*s", (int)strcspn(inner, "()"), inner);
    const char *origin = strstr(find_symbol(source, directive, item.begin->text), ": Use from ");
    if (*name == '*' || *find_symbol(source, directive, name))
        return type;
    return origin ? text_of(source, "use %s, only: %s; %s", strrchr(origin, ' '), name, type)
                  : NULL;
}

static const char *declare_shape(Source *source, const Variable *variable)
{
    const char *shape = "";
    for (unsigned i = 1; i <= variable->rank; i++)
        shape = variable->is_pointer || variable->is_allocatable
                    ? text_of(source, "%s,:", shape)
                    : text_of(source, "%s,lbound(@, %u):ubound(@, %u)", shape, i, i);
    return *shape ? text_of(source, "(%s)", shape + 1) : "";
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

/* Makes two directives of a combined one, which stays as the compute construct. */
static void split_combined(Source *source, Statement *combined)
{
    static const char *const of_loop[] = {"auto",       "collapse", "gang",      "independent",
                                          "local_init", "private",  "reduction", "seq",
                                          "tile",       "vector",   "worker",    NULL};
    static const char *const of_both[] = {"device_type", "dtype", NULL};
    const char *construct = has_prefix(combined->keyword, "serial") ? "serial" : "parallel";
    Statement *loop = insert_after(source, combined, "!$acc loop", NULL), *last = combined->end;
    FOR_EACH_ACC_CLAUSE (clause, combined) {
        if (is_one_of(clause.name, of_loop) || is_one_of(clause.name, of_both))
            append(source, loop, " @", &clause.whole);
        if (is_one_of(clause.name, of_loop))
            remove_clause(source, combined, &clause);
    }
    replace(source, combined, (Span){combined->action, combined->rest}, construct, NULL);
    insert_after(source, last, text_of(source, "!$acc end %s", construct), NULL);
    if (is_acc(last))
        remove_statement(source, last);
    outline(source);
}

static void make_local(Source *source, Statement *body, Span item, const Variable *variable,
                       const char *type, bool has_value)
{
    enum {
        MOST_USES = 2 * 15 + 3 /* in the bounds of any rank, the length and the first value */
    };
    Span original = new_tokens(source, "@", &item), uses[MOST_USES];
    for (size_t i = 0; i < COUNT_OF(uses); i++)
        uses[i] = original;
    const char *own = make_up_name(source, item.end->prev->text);
    const char *start = has_value || !allocates(body, item.begin->text)
                            ? initialize(source, own, variable, has_value)
                            : "";
    substitute_within(source, body, original, own);
    insert_after(source, body,
                 text_of(source, "block; %s%s :: %s%s; %s", type,
                         variable->is_pointer       ? ", pointer"
                         : variable->is_allocatable ? ", allocatable"
                                                    : ", target",
                         own, declare_shape(source, variable), start),
                 uses);
    insert_at_end(source, body, "end block");
}

static void repair_clause(Source *source, Statement *directive, const Clause *clause)
{
    bool is_first = strcmp(clause->name, "firstprivate") == 0;
    bool is_local = strcmp(clause->name, "local_init") == 0;
    FOR_EACH_PART (item, clause->items) {
        Variable variable;
        if (!find_variable(source, item.begin, &variable) ||
            !(is_local || lacks_recipe(source, &variable)))
            continue;
        const char *type = declare_type(source, directive, item, &variable);
        if (!type || (is_loop_directive(directive) && !first_loop_in(directive)))
            continue;
        if (is_first && directive->kind == DIRECTIVE_COMBINED)
            split_combined(source, directive);
        Statement *body = directive->kind == DIRECTIVE_COMPUTE
                              ? directive
                              : innermost_shared_loop(first_loop_in(directive));
        make_local(source, body, item, &variable, type, is_first || is_local);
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
