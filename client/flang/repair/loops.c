/* Nests of DO loops, and their directives. */
#include <limits.h>

#include "client/flang/repair/repairs.h"
#include "client/flang/repair/symbols.h"

enum {
    ANY_DEPTH = INT_MAX /* of a `collapse` whose number is a named constant */
};

static bool is_idle(const Statement *statement)
{
    return statement->kind == STATEMENT_CONTINUE || statement->kind == STATEMENT_FOREIGN_DIRECTIVE;
}

static Statement *skip_idle(Statement *statement)
{
    while (is_idle(statement))
        statement = statement->next;
    return statement;
}

Statement *first_loop_in(Statement *construct)
{
    FOR_EACH_WITHIN (statement, construct)
        if (statement->parent == construct && is_do(statement))
            return statement;
    return NULL;
}

Statement *only_loop_in(Statement *loop)
{
    Statement *inner = skip_idle(loop->next);
    return is_do(inner) && skip_idle(inner->end->next) == loop->end ? inner : NULL;
}

unsigned count_indices(Statement *loop)
{
    if (loop->kind != STATEMENT_DO_CONCURRENT)
        return 1;
    unsigned count = 0;
    FOR_EACH_PART (part, inside(loop->rest))
        count += find(part, "=") != part.end;
    return count;
}

static unsigned clause_depth(const SourceClause *clause)
{
    unsigned depth = 0;
    if (strcmp(clause->name, "collapse") == 0)
        return (depth = literal_value(clause->items)) ? depth : ANY_DEPTH;
    if (strcmp(clause->name, "tile") == 0)
        FOR_EACH_PART (size, clause->list)
            depth++;
    return depth;
}

Statement *directive_of(Statement *loop)
{
    unsigned outer_indices = 0;
    bool is_tight = true;
    for (; loop->parent && is_do(loop->parent); loop = loop->parent) {
        if (first_loop_in(loop->parent) != loop)
            return NULL;
        is_tight &= only_loop_in(loop->parent) == loop;
        outer_indices += count_indices(loop->parent);
    }
    Statement *directive = loop->parent;
    if (!directive || !is_loop_directive(directive))
        return NULL;
    FOR_EACH_ACC_CLAUSE (clause, directive) {
        unsigned depth = clause_depth(&clause);
        if (depth > outer_indices && (is_tight || depth != ANY_DEPTH))
            return directive;
    }
    return outer_indices ? NULL : directive;
}

Statement *innermost_shared_loop(Statement *loop)
{
    for (Statement *inner; (inner = only_loop_in(loop)) && directive_of(inner);)
        loop = inner;
    return loop;
}

Statement *outermost_in_scope(Statement *loop)
{
    Statement *outermost = loop;
    for (Statement *around = loop->parent; around && !is_scope(around); around = around->parent)
        if (is_compute(around) || is_loop_directive(around))
            outermost = around;
    return outermost;
}

void split_combined(Source *source, Statement *combined)
{
    static const char *const of_loop[] = {"auto",       "collapse", "gang",      "independent",
                                          "local_init", "private",  "reduction", "seq",
                                          "tile",       "vector",   "worker",    NULL};
    static const char *const of_both[] = {"device_type", "dtype", NULL};
    const char *construct = text_of(
        source, "%.*s", (int)(strlen(combined->keyword) - strlen("loop")), combined->keyword);
    Statement *loop = insert_after(source, combined, "!$acc loop", NULL), *last = combined->end;
    FOR_EACH_ACC_CLAUSE (clause, combined) {
        if (is_one_of(clause.name, of_loop) || is_one_of(clause.name, of_both))
            append(source, loop, " @", &clause.whole);
        if (is_one_of(clause.name, of_loop))
            remove_clause(source, combined, &clause);
    }
    replace(source, combined, (TokenSpan){combined->action, combined->rest}, construct, NULL);
    insert_after(source, last, text_of(source, "!$acc end %s", construct), NULL);
    if (is_acc(last))
        remove_statement(source, last);
    outline(source);
}

/* A collapsed loop is the outer directive's, which takes the copies that its own asks for. */
static void absorb(Source *source, Statement *directive, Statement *inner)
{
    report(source, inner->position,
           "warning: this loop is collapsed with an outer one, whose directive holds for both");
    FOR_EACH_ACC_CLAUSE (clause, inner)
        FOR_EACH_PART (item, clause.items)
            if (is_private_clause(&clause) && !makes_private(directive, item.begin->text))
                add_clause(source, directive, text_of(source, "%s(@@)", clause.name),
                           SPANS({clause.list.begin, clause.items.begin}, item));
    if (is_acc(inner->end))
        remove_statement(source, inner->end);
    remove_statement(source, inner);
    outline(source);
}

/* The loops that are left out run as any with no directive do. */
static void collapse_fewer(Source *source, Statement *directive, const SourceClause *collapse,
                           unsigned depth, const char *reason)
{
    report(source, directive->position,
           text_of(source, "warning: only %u of the loops can be collapsed: %s", depth, reason));
    replace(source, directive, collapse->items, text_of(source, "%u", depth), NULL);
}

/* The outline does not match the ends of IF constructs. */
static bool is_conditional(Statement *loop)
{
    int open = 0;
    for (Statement *before = loop->prev; before != loop->parent; before = before->prev)
        open += (is(before->action, "then") && before->kind == STATEMENT_OTHER) -
                (strcmp(before->keyword, "endif") == 0);
    return open > 0;
}

/* flang crashes on a `collapse` of more loops than it finds. */
static void fit_collapse(Source *source, Statement *directive)
{
    SourceClause collapse = find_clause(directive, "collapse");
    unsigned depth = collapse.name ? literal_value(collapse.items) : 0, found = 1;
    for (Statement *loop = first_loop_in(directive); loop && found < depth; found++) {
        Statement *inner = skip_idle(loop->next);
        if (inner->kind == DIRECTIVE_LOOP && skip_idle(inner->end->next) == loop->end)
            absorb(source, directive, inner);
        if ((inner = first_loop_in(loop)) && !is_conditional(inner)) {
            loop = inner;
            continue;
        }
        /* A loop with a directive would share what is private to each collapsed iteration. */
        FOR_EACH_WITHIN (statement, loop)
            if (statement->kind == DIRECTIVE_LOOP)
                return;
        collapse_fewer(source, directive, &collapse, found, "no DO is nested directly in the last");
        return;
    }
}

/* flang does not say which loop has bounds that vary, so each round leaves out one more. */
void repair_triangular_nests(Source *source)
{
    FOR_EACH_STATEMENT (directive, source) {
        SourceClause collapse =
            is_loop_directive(directive) ? find_clause(directive, "collapse") : (SourceClause){0};
        if (!collapse.name || !flang_refused(source, directive->action, "Trip count must be"))
            continue;
        unsigned depth = literal_value(collapse.items);
        if (depth != 1)
            collapse_fewer(source, directive, &collapse, depth ? depth - 1 : 1,
                           "the bounds of one depend on an outer one");
    }
}

/* Drops the `!dir$` lines between the loops, after which flang drops the body. */
static bool tighten(Source *source, Statement *directive, unsigned depth)
{
    Statement *loop = first_loop_in(directive), *inner;
    for (; loop && depth > 1 && (inner = first_loop_in(loop)); loop = inner, depth--) {
        if (!only_loop_in(loop))
            return false;
        for (Statement *between = loop->next; between != inner; between = between->next)
            if (between->kind == STATEMENT_FOREIGN_DIRECTIVE && depth < ANY_DEPTH / 2)
                remove_statement(source, between);
    }
    return true;
}

/* Between the loops of a `tile`, or of a `collapse` without `force:`, flang drops the statements
 * that follow the inner loop, and crashes on those before it. */
void repair_loose_nests(Source *source)
{
    FOR_EACH_STATEMENT (directive, source) {
        if (!is_loop_directive(directive))
            continue;
        fit_collapse(source, directive);
        FOR_EACH_ACC_CLAUSE (clause, directive) {
            unsigned depth = clause_depth(&clause);
            if (is(clause.list.begin, "force") || tighten(source, directive, depth))
                continue;
            if (strcmp(clause.name, "tile") == 0) {
                report(source, directive->position,
                       "error: the loops of a tile clause must be tightly nested");
                continue;
            }
            if (depth != ANY_DEPTH)
                report(source, directive->position,
                       "warning: the collapsed loops are not tightly nested; assuming 'force:'");
            replace(source, directive, clause.list, "force:@", SPANS(clause.list));
        }
    }
}

/* flang cannot make a private copy of a DO variable that is a pointer, an allocatable or an
 * associate name. The loop counts in a plain variable, which gives the other its last value. */
void repair_loop_variables(Source *source)
{
    FOR_EACH_STATEMENT (loop, source) {
        SourceVariable variable;
        if (loop->kind != STATEMENT_DO || !find_variable(source, loop->rest, &variable) ||
            !(variable.is_pointer || variable.is_allocatable || variable.is_associate_name))
            continue;
        const char *name = loop->rest->text, *own = make_up_name(source, name);
        Statement *directive = directive_of(loop);
        wrap(source, outermost_in_scope(loop),
             text_of(source, "block; %s :: %s", variable.type, own), NULL);
        substitute_within(source, loop, only(loop->rest), own);
        replace(source, loop, only(loop->rest), own, NULL);
        if (!directive)
            insert_after(source, loop->end, text_of(source, "%s = %s", name, own), NULL);
    }
}
