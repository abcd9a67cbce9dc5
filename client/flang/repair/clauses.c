#include "client/flang/repair/edit.h"

bool next_clause(SourceClause *clause)
{
    Token *name = clause->whole.end;
    while (*name->text && !is_word(name))
        name = past(name);
    TokenSpan list = inside(name->next);
    Token *colon = find(list, ":");
    *clause = (SourceClause){.name = name->text,
                             .whole = {name, is(name->next, "(") ? past(name->next) : name->next},
                             .list = list,
                             .items = {colon == list.end ? list.begin : colon->next, list.end}};
    return *name->text;
}

SourceClause find_clause(Statement *directive, const char *name)
{
    FOR_EACH_ACC_CLAUSE (clause, directive)
        if (strcmp(clause.name, name) == 0)
            return clause;
    return (SourceClause){0};
}

bool is_data_clause(const Statement *directive, const SourceClause *clause)
{
    static const char *const names[] = {"attach", "delete",     "detach",
                                        "device", "deviceptr",  "device_resident",
                                        "host",   "use_device", NULL};
    return is_one_of(clause->name, names) || strstr(clause->name, "copy") ||
           strstr(clause->name, "create") || strcmp(clause->name, "present") == 0 ||
           (strcmp(clause->name, "self") == 0 && directive->kind == DIRECTIVE_MOVE);
}

bool is_private_clause(const SourceClause *clause)
{
    static const char *const names[] = {"private", "firstprivate", "reduction", "local_init", NULL};
    return is_one_of(clause->name, names);
}

static bool has_item(const SourceClause *clause, const char *name)
{
    FOR_EACH_PART (item, clause->items)
        if (is(item.begin, name))
            return true;
    return false;
}

bool makes_private(Statement *directive, const char *name)
{
    FOR_EACH_ACC_CLAUSE (clause, directive)
        if (is_private_clause(&clause) && has_item(&clause, name))
            return true;
    return false;
}

bool lists_variable(Statement *directive, const char *name)
{
    FOR_EACH_ACC_CLAUSE (clause, directive)
        if (is_data_clause(directive, &clause) && has_item(&clause, name))
            return true;
    return makes_private(directive, name);
}

void remove_clause(Source *source, Statement *directive, const SourceClause *clause)
{
    TokenSpan whole = clause->whole;
    if (is(whole.begin->prev, ","))
        whole.begin = whole.begin->prev;
    else if (is(whole.end, ","))
        whole.end = whole.end->next;
    replace(source, directive, whole, "", NULL);
}

void remove_item(Source *source, Statement *directive, const SourceClause *clause, TokenSpan item)
{
    if (is(item.end, ","))
        replace(source, directive, (TokenSpan){item.begin, item.end->next}, "", NULL);
    else if (is(item.begin->prev, ","))
        replace(source, directive, (TokenSpan){item.begin->prev, item.end}, "", NULL);
    else /* The clause that followed it may have gone since. */
        remove_clause(source, directive,
                      &(SourceClause){.whole = {clause->whole.begin, item.end->next}});
}

void add_clause(Source *source, Statement *directive, const char *text, const TokenSpan spans[])
{
    Token *first = directive->rest;
    first->follows_blank = true;
    replace(source, directive, (TokenSpan){first, first}, text_of(source, " %s", text), spans);
}
