/* Directives and clauses that flang drops or misplaces. */
#include "client/flang/repair/repairs.h"
#include "core/pass/repair/markers.h"

/* flang takes `self(x%flag)`, `self(flags(1))` and `self(f(x))` for a list of variables, as on
 * `update`, and drops the clause. */
void repair_self(Source *source)
{
    FOR_EACH_STATEMENT (directive, source) {
        SourceClause self =
            is_compute(directive) ? find_clause(directive, "self") : (SourceClause){0};
        if (self.name && !is_empty(self.list) && is_word(self.list.begin) &&
            (is(self.list.begin->next, "(") || is(self.list.begin->next, "%")))
            replace(source, directive, self.list, "(@)", &self.list);
    }
}

/* An ENTRY branches past the procedure's first statement, which must then begin a block of its own.
 * A directive does not. */
void repair_entries(Source *source)
{
    bool has_entry = false;
    FOR_EACH_STATEMENT (statement, source)
        has_entry |= statement->kind == STATEMENT_ENTRY;
    FOR_EACH_STATEMENT (directive, source)
        if (has_entry && is_executable_directive(directive) && !directive->parent &&
            directive->prev->kind != STATEMENT_CONTINUE)
            insert_before(source, directive, "continue", NULL);
}

/* The procedures that have a body or an interface here. In fixed form the keyword is one word with
 * the name. */
static Map find_procedures(Source *source)
{
    Map procedures = {.arena = source->arena};
    FOR_EACH_STATEMENT (statement, source) {
        if (statement->kind != STATEMENT_OTHER && statement->kind != STATEMENT_DECLARATION)
            continue;
        for (Token *token = statement->action; *token->text; token = past(token)) {
            const char *keyword = strstr(token->text, "subroutine");
            const char *name = keyword ? keyword + strlen("subroutine")
                               : (keyword = strstr(token->text, "function"))
                                   ? keyword + strlen("function")
                                   : NULL;
            if (name)
                *map_str_slot(&procedures, str_from(*name ? name : token->next->text)) = statement;
        }
    }
    return procedures;
}

/* flang drops `routine(name)` for a procedure with no interface, which is then taken for `seq`. An
 * empty subroutine carries the clauses into the IR, where `acc-repair-flang` moves them over. */
void repair_routine_names(Source *source)
{
    Map procedures = {0};
    FOR_EACH_STATEMENT (directive, source) {
        TokenSpan name = inside(directive->rest),
                  clauses = {past(directive->rest), &directive->tail};
        if (directive->kind != DIRECTIVE_ROUTINE || is_empty(name) || is_empty(clauses) ||
            (is(clauses.begin, "seq") && clauses.begin->next == clauses.end))
            continue;
        procedures = procedures.arena ? procedures : find_procedures(source);
        const char *marker = text_of(source, ROUTINE_MARKER "%s", name.begin->text);
        void **known = map_str_slot(&procedures, str_from(marker));
        if (*known || map_str_get(&procedures, str_from(name.begin->text)))
            continue;
        *known = directive;
        Statement *last = source->edge.prev;
        insert_after(source, last, text_of(source, "subroutine %s; end subroutine", marker), NULL);
        insert_after(source, last->next, "!$acc routine @", &clauses)->position =
            directive->position;
    }
}
