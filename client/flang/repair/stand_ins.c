/* flang cannot take some variables as items of a clause, but takes another name for their memory.
 */
#include <stdlib.h>

#include "client/flang/repair/repairs.h"
#include "client/flang/repair/symbols.h"

#define NESTED_COMPONENT "nested component reference"

static void stand_in(Source *source, Statement *directive, TokenSpan item, const char *own,
                     const char *opening)
{
    TokenSpan variable = new_tokens(source, "@", &item);
    wrap(source, directive, opening, &variable);
    substitute(source, directive, variable, own);
    substitute_within(source, directive, variable, own);
}

/* An associate name of an array pointer needs a pointer again, which keeps its bounds. */
static void point_at(Source *source, Statement *directive, Token *name, SourceVariable variable)
{
    const char *own = make_up_name(source, name->text);
    variable.is_pointer = true;
    /* Without that, flang doubts in a locality that a BLOCK's pointer is a variable. */
    variable.is_asynchronous = !is_acc(directive);
    const char *declaration = declare_like(source, directive, name, &variable, own);
    if (declaration)
        stand_in(source, directive, only(name), own,
                 text_of(source, "block; %s; %s => @", declaration, own));
}

static void associate_with(Source *source, Statement *directive, TokenSpan item)
{
    const char *own = make_up_name(source, is_word(item.end->prev) ? item.end->prev->text : "part");
    stand_in(source, directive, item, own, text_of(source, "associate (%s => @)", own));
}

/* flang's reduction of a logical array is valid IR only if the array has a descriptor, as a section
 * with a variable bound has. */
static void give_descriptor(Source *source, Statement *directive, TokenSpan array,
                            const char *symbol)
{
    const char *own = make_up_name(source, array.end->prev->text),
               *one = make_up_name(source, "one");
    const char *colons = "";
    for (const char *at = strstr(symbol, " shape: "); (at = strstr(at + 1, ",1_8:"));)
        colons = text_of(source, "%s:,", colons);
    wrap(source, directive, text_of(source, "block; integer :: %s; %s = 1", one, one), NULL);
    stand_in(source, directive, array, own,
             text_of(source, "associate (%s => @(%s%s:))", own, colons, one));
}

/* The clause gets an array of bytes that begins where `first` does. The construct then finds the
 * variables themselves present. */
static void overlay(Source *source, Statement *directive, TokenSpan item, const char *first,
                    const char *size)
{
    const char *own = make_up_name(source, first), *address = make_up_name(source, "address");
    const char *bytes = make_up_name(source, "bytes");
    wrap(source, directive,
         text_of(source, "block; integer(1) :: %s(*); pointer (%s, %s); %s = %%loc(%s)", bytes,
                 address, bytes, address, first),
         NULL);
    /* In a clause, flang gives a Cray pointee no address. */
    wrap(source, directive, text_of(source, "associate (%s => %s(:%s))", own, bytes, size), NULL);
    replace(source, directive, item, own, NULL);
}

/* flang allows a common block in only one clause. */
static void merge_copies(Source *source, Statement *directive, const SourceClause *copyin,
                         TokenSpan block)
{
    FOR_EACH_ACC_CLAUSE (clause, directive) {
        FOR_EACH_PART (item, clause.items) {
            if (!strstr(clause.name, "copyout") || !match(item.begin, block))
                continue;
            add_clause(source, directive, "copy(@)", &block);
            remove_item(source, directive, copyin, block);
            remove_item(source, directive, &clause, item);
            return;
        }
    }
}

/* flang does not look up a common block in `no_create` and `delete`, and loses the members of one
 * that an internal procedure names and its host declares. */
static void repair_common_block(Source *source, Statement *directive, const SourceClause *clause,
                                TokenSpan item)
{
    const char *symbol =
        find_symbol(source, directive, text_of(source, "/%s/", item.begin->next->text));
    const char *size = strstr(symbol, "size="), *last_colon = strrchr(symbol, ':');
    if (!size || !last_colon[1])
        return;
    char *members = (char *)text_of(source, "%s", last_colon + strlen(": "));
    bool is_lost = flang_said(source, "symbol is not mapped");
    if (strcmp(clause->name, "no_create") == 0 || (is_lost && directive->kind != DIRECTIVE_MOVE)) {
        for (char *blank = members; (blank = strchr(blank, ' '));)
            *blank = ',';
        replace(source, directive, item, members, NULL);
    } else if (strcmp(clause->name, "delete") == 0 || is_lost) {
        members[strcspn(members, " ")] = '\0';
        overlay(source, directive, item, members,
                text_of(source, "%llu_8", strtoull(size + strlen("size="), NULL, 10)));
    }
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
static TokenSpan variable_of(TokenSpan item)
{
    Token *last = item.begin;
    while (past(last) != item.end && *last->text)
        last = past(last);
    TokenSpan subscripts = inside(last);
    FOR_EACH_PART (subscript, subscripts)
        if (find(subscript, ":") != subscript.end)
            return (TokenSpan){item.begin, last};
    return item;
}

static bool needs_associate_name(const Source *source, Statement *directive,
                                 const SourceClause *clause, TokenSpan item)
{
    const char *name = item.begin->text;
    if (find(item, "%") != item.end)
        return strcmp(clause->name, "reduction") == 0 ||
               (flang_said(source, NESTED_COMPONENT) && is_listed_outside(directive, name));
    const Statement *scope = construct_that_names(directive, name);
    return (flang_said(source, "invalid type conversion") && scope &&
            scope->kind == STATEMENT_SELECT_TYPE) ||
           (flang_said(source, "remapping OPTIONAL") && is_private_clause(clause) &&
            has_attribute(find_symbol(source, directive, name), "OPTIONAL"));
}

static void repair_item(Source *source, Statement *directive, const SourceClause *clause,
                        TokenSpan item)
{
    const char *name = item.begin->text;
    SourceVariable variable = {.type = ""};
    find_variable(source, item.begin, &variable);
    TokenSpan whole = variable_of(item);
    const char *definition = find_definition(source, directive, whole.end->prev);
    bool is_remapped = is_compute(directive) || is_loop_directive(directive);
    if (is(item.begin, "/") && strstr(clause->name, "copyin") &&
        flang_said(source, "more than one"))
        merge_copies(source, directive, clause, item);
    else if (is(item.begin, "/"))
        repair_common_block(source, directive, clause, item);
    else if (strcmp(clause->name, "reduction") == 0 && is_fixed_logical_array(definition) &&
             (flang_said(source, "'fir.store'") || find(item, "%") != item.end))
        give_descriptor(source, directive, whole, definition);
    else if (is_remapped && needs_associate_name(source, directive, clause, item))
        associate_with(source, directive, whole);
    else if (is_remapped && flang_said(source, "'fir.box_addr'") && variable.is_associate_name &&
             variable.rank && has_attribute(find_symbol(source, directive, name), "TARGET"))
        point_at(source, directive, item.begin, variable);
    else if (!is_private_clause(clause) && strcmp(directive->keyword, "host_data") != 0 &&
             item.begin->next == item.end && !variable.rank &&
             is_string_of_varying_length(find_symbol(source, directive, name)))
        overlay(source, directive, item, name, text_of(source, "%s%%len * %s%%kind", name, name));
}

static bool has_private_component(Statement *directive)
{
    FOR_EACH_ACC_CLAUSE (clause, directive)
        if (strcmp(clause.name, "private") == 0 && find(clause.items, "%") != clause.items.end)
            return true;
    return false;
}

void repair_clause_items(Source *source)
{
    FOR_EACH_STATEMENT (directive, source) {
        if (!is_executable_directive(directive))
            continue;
        /* Then the loop alone can have another name for it. */
        if (directive->kind == DIRECTIVE_COMBINED && flang_said(source, NESTED_COMPONENT) &&
            has_private_component(directive))
            split_combined(source, directive);
        FOR_EACH_ACC_CLAUSE (clause, directive)
            if (is_data_clause(directive, &clause) || is_private_clause(&clause))
                FOR_EACH_PART (item, clause.items)
                    if (!is_empty(item))
                        repair_item(source, directive, &clause, item);
    }
}

/* In a data construct, the `local`, `local_init` and `reduce` of a DO CONCURRENT miss a variable
 * that is a module's or a host's. */
void repair_localities(Source *source)
{
    FOR_EACH_STATEMENT (loop, source) {
        if (loop->kind != STATEMENT_DO_CONCURRENT)
            continue;
        FOR_EACH_LOCALITY (clause, loop) {
            FOR_EACH_PART (item, clause.items) {
                SourceVariable variable;
                if (strstr(item.begin->text, MADE_UP) ||
                    !find_variable(source, item.begin, &variable))
                    continue;
                if (variable.is_pointer)
                    point_at(source, loop, item.begin, variable);
                else
                    associate_with(source, loop, item);
            }
        }
    }
}

/* flang gives a Cray pointee its address at each use in a statement, but not in a clause. */
void repair_cray_pointees(Source *source)
{
    Map pointees = {.arena = source->arena};
    FOR_EACH_STATEMENT (statement, source) {
        if (strcmp(statement->keyword, "pointer") == 0)
            FOR_EACH_PART (pair, after_keyword(statement))
                if (is(pair.begin, "("))
                    *map_str_slot(&pointees, str_from(pair.begin->next->next->next->text)) =
                        statement;
        if (!pointees.count || !is_executable_directive(statement) ||
            (!is_users(statement->prev) && is(statement->prev->prev->head.next->next->next, "loc")))
            continue;
        FOR_EACH_ACC_CLAUSE (clause, statement)
            FOR_EACH_PART (item, clause.items)
                if (is_data_clause(statement, &clause) &&
                    map_str_get(&pointees, str_from(item.begin->text)))
                    insert_before(source, statement,
                                  "block; intrinsic loc; if (loc(@) == 0) continue; end block",
                                  SPANS(only(item.begin)));
    }
}
