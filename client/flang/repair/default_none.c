/* Under `default(none)` flang asks for a clause on every name: constants, declared variables and
 * the names of constructs too. nvfortran asks only for arrays. So the clause goes, and what flang
 * has complained of is judged here. */
#include <stdlib.h>

#include "client/flang/repair/repairs.h"
#include "client/flang/repair/symbols.h"

#define COMPLAINT "The DEFAULT(NONE) clause requires that '"

/* The set of "LINE:NAME". */
static Map find_complaints(Source *source)
{
    Map complaints = {.arena = source->arena};
    for (const char *at = source->failure; (at = strstr(at, COMPLAINT));) {
        const char *line = at;
        /* FILE:LINE:COLUMN: error: */
        for (int colons = 0; colons < 4 && line > source->failure;)
            colons += *--line == ':';
        at += strlen(COMPLAINT);
        *map_str_slot(&complaints,
                      arena_format(source->arena, "%lu:%.*s", strtoul(line + 1, NULL, 10),
                                   (int)strcspn(at, "'"), at)) = source;
    }
    return complaints;
}

static bool has_clause(Statement *construct, const char *name)
{
    for (Statement *around = construct; around; around = around->parent)
        if (is_acc(around) && lists_variable(around, name))
            return true;
    FOR_EACH_WITHIN (statement, construct)
        if ((statement->kind == STATEMENT_DO && is(statement->rest, name)) ||
            (statement->kind == DIRECTIVE_LOOP && lists_variable(statement, name)))
            return true;
    return false;
}

static void judge(Source *source, Statement *construct, const Token *name, SourcePosition position)
{
    const char *symbol = find_symbol(source, construct, name->text);
    if (!(strstr(symbol, ": ObjectEntity") || strstr(symbol, ": AssocEntity")) ||
        has_attribute(symbol, "PARAMETER") || has_attribute(symbol, "AccDeclare") ||
        has_clause(construct, name->text))
        return;
    bool is_array = strstr(symbol, " shape: ");
    report(source, position,
           is_array
               ? text_of(source, "error: default(none) requires a data clause for the array '%s'",
                         name->text)
               : text_of(source,
                         "warning: default(none) requires a data clause for '%s'; it is treated "
                         "as without default(none)",
                         name->text));
}

static void judge_construct(Source *source, Statement *construct, const Map *complaints)
{
    Map judged = {.arena = source->arena};
    FOR_EACH_WITHIN (statement, construct) {
        FOR_EACH_TOKEN (token, all_tokens(statement)) {
            SourcePosition position = token->position.line ? token->position : statement->position;
            Str name = str_from(token->text);
            if (token->kind != TOKEN_NAME || map_str_get(&judged, name) ||
                !map_str_get(complaints,
                             arena_format(source->arena, "%u:%s", position.line, token->text)))
                continue;
            *map_str_slot(&judged, name) = token;
            judge(source, construct, token, position);
        }
    }
}

/* It goes even where flang had no complaint, since other repairs take variables out of clauses. */
void repair_default_none(Source *source)
{
    if (!source->failure)
        return;
    Map complaints = find_complaints(source);
    FOR_EACH_STATEMENT (directive, source) {
        if (is_compute(directive) && complaints.count)
            judge_construct(source, directive, &complaints);
        SourceClause clause =
            is_acc(directive) ? find_clause(directive, "default") : (SourceClause){0};
        if (clause.name && is(clause.list.begin, "none"))
            remove_clause(source, directive, &clause);
    }
}
