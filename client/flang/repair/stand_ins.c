/* flang cannot take some variables as items of a clause, but takes another name for their memory.
 */
#include <stdlib.h>

#include "client/flang/repair/repairs.h"
#include "client/flang/repair/symbols.h"

/* The directive and its construct say an associate name for the item. */
static void associate_with(Source *source, Statement *directive, Span item)
{
    const char *own = make_up_name(source, is_word(item.end->prev) ? item.end->prev->text : "part");
    Span variable = new_tokens(source, "@", &item);
    wrap(source, directive, text_of(source, "associate (%s => @)", own), &variable);
    substitute(source, directive, variable, own);
    substitute_within(source, directive, variable, own);
}

/* The clause gets an array of bytes that begins where `first` does. The construct then finds the
 * variables themselves present. */
static void overlay(Source *source, Statement *directive, Span item, const char *first,
                    const char *size)
{
    const char *own = make_up_name(source, first), *address = make_up_name(source, "address");
    const char *bytes = make_up_name(source, "bytes");
    wrap(source, directive,
         text_of(source, "block; integer(1) :: %s(%s); pointer (%s, %s); %s = %%loc(%s)", bytes,
                 size, address, bytes, address, first),
         NULL);
    /* In a clause, flang gives a Cray pointee no address. */
    wrap(source, directive, text_of(source, "associate (%s => %s(:))", own, bytes), NULL);
    replace(source, directive, item, own, NULL);
}

/* flang does not look up a common block in `no_create` and `delete`. */
static void repair_common_block(Source *source, Statement *directive, const Clause *clause,
                                Span item)
{
    const char *symbol =
        find_symbol(source, directive, text_of(source, "/%s/", item.begin->next->text));
    const char *size = strstr(symbol, "size="), *last_colon = strrchr(symbol, ':');
    if (!size || !last_colon[1])
        return;
    char *members = (char *)text_of(source, "%s", last_colon + strlen(": "));
    if (strcmp(clause->name, "no_create") == 0) {
        for (char *blank = members; (blank = strchr(blank, ' '));)
            *blank = ',';
        replace(source, directive, item, members, NULL);
    } else if (strcmp(clause->name, "delete") == 0) {
        members[strcspn(members, " ")] = '\0';
        overlay(source, directive, item, members,
                text_of(source, "%llu_8", strtoull(size + strlen("size="), NULL, 10)));
    }
}

static bool is_narrowed(const Statement *directive, const char *name)
{
    for (Statement *around = directive->parent; around; around = around->parent)
        if (is_scope(around) && is(around->rest->next, name))
            return around->kind == STATEMENT_SELECT_TYPE;
    return false;
}

/* Whether a construct around the directive has a component of the same variable in a clause. */
static bool is_listed_outside(const Statement *directive, const char *name)
{
    for (Statement *around = directive->parent; around; around = around->parent)
        if ((is_compute(around) || is_loop_directive(around)) && lists_variable(around, name))
            return true;
    return false;
}

/* The item without a section at its end. */
static Span variable_of(Span item)
{
    Token *last = item.begin;
    while (past(last) != item.end && *last->text)
        last = past(last);
    Span subscripts = inside(last);
    FOR_EACH_PART (subscript, subscripts)
        if (find(subscript, ":") != subscript.end)
            return (Span){item.begin, last};
    return item;
}

static bool needs_associate_name(const Source *source, Statement *directive, const Clause *clause,
                                 Span item)
{
    const char *name = item.begin->text;
    if (!is_compute(directive) && !is_loop_directive(directive))
        return false;
    if (find(item, "%") != item.end)
        return strcmp(clause->name, "reduction") == 0 ||
               (flang_said(source, "nested component reference") &&
                is_listed_outside(directive, name));
    return (flang_said(source, "invalid type conversion") && is_narrowed(directive, name)) ||
           (flang_said(source, "remapping OPTIONAL") && is_private_clause(clause) &&
            has_attribute(find_symbol(source, directive, name), "OPTIONAL"));
}

static void repair_item(Source *source, Statement *directive, const Clause *clause, Span item)
{
    Variable variable;
    if (is(item.begin, "/")) {
        repair_common_block(source, directive, clause, item);
    } else if (needs_associate_name(source, directive, clause, item)) {
        associate_with(source, directive, variable_of(item));
    } else if (!is_private_clause(clause) && strcmp(directive->keyword, "host_data") != 0 &&
               find_variable(source, item.begin, &variable) && has_varying_length(&variable) &&
               !variable.rank && !variable.is_pointer && !variable.is_allocatable) {
        const char *name = item.begin->text;
        overlay(source, directive, item, name, text_of(source, "%s%%len * %s%%kind", name, name));
    }
}

void repair_clause_items(Source *source)
{
    FOR_EACH_STATEMENT (directive, source) {
        if (!is_executable_directive(directive))
            continue;
        FOR_EACH_ACC_CLAUSE (clause, directive)
            if (is_data_clause(directive, &clause) || is_private_clause(&clause))
                FOR_EACH_PART (item, clause.items)
                    if (!is_empty(item))
                        repair_item(source, directive, &clause, item);
    }
}
