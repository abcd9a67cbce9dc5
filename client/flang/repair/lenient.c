/* Directives that OpenACC forbids and programs for nvfortran have: a level of parallelism twice in
 * a nest, clauses that repeat or contradict, a stray comma. Each is cut down to what it can mean.
 */
#include "client/flang/repair/repairs.h"

static const char *const levels[] = {"gang", "worker", "vector", NULL};

static void drop_clause(Source *source, Statement *directive, const SourceClause *clause,
                        const char *reason)
{
    report(source, clause->whole.begin->position,
           text_of(source, "warning: '%s' is ignored %s", clause->name, reason));
    remove_clause(source, directive, clause);
}

static void drop_stray_commas(Source *source, Statement *directive)
{
    FOR_EACH_TOKEN (token, all_tokens(directive)) {
        if (!is(token, ",") || !(is(token->prev, "(") || is(token->next, ",") ||
                                 is(token->next, ")") || token->next == &directive->tail))
            continue;
        report(source, token->position, "warning: this comma is ignored");
        replace(source, directive, only(token), "", NULL);
    }
}

static bool is_same(TokenSpan span, TokenSpan other)
{
    return match(span.begin, other) == span.end;
}

/* Whether an earlier item, or a reduction, gives the variable the same copy. */
static bool has_copy_already(Statement *directive, const SourceClause *clause, TokenSpan item)
{
    bool is_earlier = true;
    FOR_EACH_ACC_CLAUSE (other, directive) {
        bool is_alike = strcmp(other.name, clause->name) == 0 &&
                        is_same((TokenSpan){other.list.begin, other.items.begin},
                                (TokenSpan){clause->list.begin, clause->items.begin});
        bool is_stronger =
            strcmp(other.name, "reduction") == 0 && strcmp(clause->name, "reduction") != 0;
        FOR_EACH_PART (rival, other.items) {
            is_earlier &= rival.begin != item.begin;
            if (((is_alike && is_earlier) || is_stronger) && is_same(rival, item))
                return true;
        }
    }
    return false;
}

static void drop_repeated_items(Source *source, Statement *directive)
{
    FOR_EACH_ACC_CLAUSE (clause, directive) {
        FOR_EACH_PART (item, clause.items) {
            if (!is_private_clause(&clause) || !has_copy_already(directive, &clause, item))
                continue;
            report(source, item.begin->position,
                   text_of(source, "warning: '%s' has a copy from another clause already",
                           item.begin->text));
            remove_item(source, directive, &clause, item);
        }
    }
}

static void drop_idle_clauses(Source *source, Statement *directive)
{
    bool is_sequential = is_loop_directive(directive) && find_clause(directive, "seq").name &&
                         !find_clause(directive, "device_type").name &&
                         !find_clause(directive, "dtype").name;
    FOR_EACH_ACC_CLAUSE (clause, directive) {
        const Token *name = clause.whole.begin;
        SourceClause first = find_clause(directive, clause.name);
        if (is_sequential &&
            (is_one_of(clause.name, levels) || is(name, "independent") || is(name, "auto")))
            drop_clause(source, directive, &clause, "beside 'seq'");
        else if (flang_refused(source, name, "At most one") && is_same(first.whole, clause.whole))
            drop_clause(source, directive, &clause, "the second time");
    }
}

/* Frees the lanes, or the workers too, for a loop inside. */
static void take_from_outer_loops(Source *source, Statement *directive, const char *level)
{
    for (Statement *outer = directive; (outer = enclosing(outer, is_loop_directive));)
        FOR_EACH_ACC_CLAUSE (clause, outer)
            if (strcmp(clause.name, "vector") == 0 || strcmp(clause.name, level) == 0)
                drop_clause(source, outer, &clause, "here, since a loop inside needs it");
}

/* flang may point at any clause of the directive. */
static bool is_nested(Source *source, Statement *directive, const Token *level)
{
    static const struct {
        const char *level, *message;
    } complaints[] = {
        {"gang", "GANG clause is not allowed in the region"},
        {"gang", "Nested GANG loops"},
        {"worker", "WORKER clause is not allowed in the region"},
        {"vector", "VECTOR clause is not allowed in the region"},
    };
    for (size_t i = 0; i < COUNT_OF(complaints); i++)
        FOR_EACH_ACC_CLAUSE (clause, directive)
            if (is(level, complaints[i].level) &&
                flang_refused(source, clause.whole.begin, complaints[i].message))
                return true;
    return false;
}

/* In `kernels`, `gang vector` on two loops of a nest asks nvfortran for a grid of two dimensions.
 * Here the outer loop keeps the gangs, and the inner one the lanes. In `parallel` the outer loop
 * keeps all it has. */
static void drop_nested_levels(Source *source, Statement *directive)
{
    const Statement *construct = enclosing(directive, is_compute);
    bool is_in_kernels = construct && has_prefix(construct->keyword, "kernels");
    FOR_EACH_ACC_CLAUSE (clause, directive) {
        const Token *name = clause.whole.begin;
        if (!is_nested(source, directive, name))
            continue;
        if (is_in_kernels && !is(name, "gang"))
            take_from_outer_loops(source, directive, clause.name);
        else
            drop_clause(source, directive, &clause, "inside a loop of that level or a lower one");
    }
}

/* It is a hint, of which only the names count. flang refuses a bare colon or a stride in it, and
 * crashes on a component. */
static void simplify_cache(Source *source, Statement *cache)
{
    SourceClause clause = {.whole.end = cache->action};
    next_clause(&clause);
    FOR_EACH_PART (item, clause.items) {
        if (find(item, "%") == item.end) {
            if (flang_refused(source, item.begin, "The CACHE directive"))
                replace(source, cache, (TokenSpan){item.begin->next, item.end}, "", NULL);
        } else if (is(item.begin->prev, ",") || is(item.end, ",")) {
            remove_item(source, cache, &clause, item);
        } else {
            remove_statement(source, cache);
        }
    }
}

void repair_loose_directives(Source *source)
{
    FOR_EACH_STATEMENT (directive, source) {
        if (!is_acc(directive))
            continue;
        drop_stray_commas(source, directive);
        if (is(directive->action, "cache")) {
            simplify_cache(source, directive);
            continue;
        }
        drop_repeated_items(source, directive);
        drop_idle_clauses(source, directive);
        if (directive->kind == DIRECTIVE_LOOP)
            drop_nested_levels(source, directive);
    }
}
