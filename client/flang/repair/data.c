/* Directives that give data a lifetime. */
#include "client/flang/repair/repairs.h"
#include "client/flang/repair/symbols.h"

/* OpenACC 2 allowed a `data` with no clause. flang makes no op of it, and loses its branches. */
void repair_bare_data(Source *source)
{
    FOR_EACH_STATEMENT (data, source) {
        bool has_data = strcmp(data->keyword, "data") != 0 || data->kind != DIRECTIVE_DATA;
        FOR_EACH_ACC_CLAUSE (clause, data)
            if ((has_data |= is_data_clause(data, &clause) || strcmp(clause.name, "default") == 0))
                break;
        if (has_data)
            continue;
        if (is_users(data) && !source->failure)
            report(source, data->position,
                   "warning: a data construct with no data clause does nothing");
        remove_statement(source, data->end);
        remove_statement(source, data);
    }
}

/* The last of the specifications that follow `last`, or that itself. */
static Statement *last_specification(Statement *last)
{
    for (;; last = last->next->end) {
        StatementKind kind = last->next->kind;
        if ((kind < STATEMENT_USE || kind > STATEMENT_SPECIFICATION) &&
            kind != STATEMENT_DEFINITION && kind != DIRECTIVE_DECLARE && kind != DIRECTIVE_ROUTINE)
            return last;
    }
}

/* Whether the BLOCK declares an allocatable or a pointer of this name. */
static bool is_allocated_later(Statement *block, const char *name)
{
    FOR_EACH_WITHIN (statement, block) {
        if (statement->parent != block || statement->kind != STATEMENT_DECLARATION)
            continue;
        TokenSpan entities = declared_entities(statement),
                  type = {statement->action, entities.begin};
        if (find(entities, name) != entities.end &&
            (find(type, "allocatable") != type.end || find(type, "pointer") != type.end))
            return true;
    }
    return false;
}

/* The runtime ends the copy when the variable is deallocated. */
static void create_on_allocation(Source *source, Statement *block, Token *name)
{
    FOR_EACH_WITHIN (statement, block) {
        TokenSpan objects = inside(statement->rest);
        if (statement->kind != STATEMENT_ALLOCATE || find(objects, name->text) == objects.end)
            continue;
        TokenSpan guard = {statement->head.next, statement->action};
        if (!is_empty(guard)) {
            insert_before(source, statement, "@ then", &guard);
            insert_after(source, statement, "end if", NULL);
            replace(source, statement, guard, "", NULL);
        }
        insert_after(source, statement, text_of(source, "!$acc enter data create(%s)", name->text),
                     NULL);
    }
}

static void turn_into_data(Source *source, Statement *block, Statement *declare)
{
    FOR_EACH_ACC_CLAUSE (clause, declare) {
        if (strcmp(clause.name, "device_resident") == 0)
            clause.whole.begin->text = clause.name = "create";
        FOR_EACH_PART (item, clause.items) {
            if (strcmp(clause.name, "create") == 0 && is_allocated_later(block, item.begin->text)) {
                create_on_allocation(source, block, item.begin);
                remove_item(source, declare, &clause, item);
            }
        }
    }
    TokenSpan clauses = after_keyword(declare);
    if (is_empty(clauses))
        return;
    insert_after(source, last_specification(block), "!$acc data @", &clauses)->position =
        declare->position;
    insert_at_end(source, block, "!$acc end data");
}

/* flang ends a BLOCK's `declare` with the procedure, when the variables are gone and whether or not
 * the BLOCK ran. It becomes a data construct around the BLOCK's statements. */
void repair_declare_in_block(Source *source)
{
    FOR_EACH_STATEMENT (declare, source) {
        Statement *block = declare->parent;
        if (declare->kind != DIRECTIVE_DECLARE || !block || block->kind != STATEMENT_BLOCK)
            continue;
        if (!enclosing(block, is_compute))
            turn_into_data(source, block, declare);
        remove_statement(source, declare);
    }
}

static bool ends_part(const Source *source, const Statement *statement)
{
    return statement == &source->edge ||
           (!statement->parent &&
            (statement->kind == STATEMENT_ENTRY || statement->kind == STATEMENT_END_OF_BODY));
}

Statement *next_part(Source *source, Statement *statement)
{
    do
        statement = statement->next;
    while (!ends_part(source, statement));
    return statement;
}

static bool goes_on(const Statement *statement)
{
    return statement->kind != STATEMENT_RETURN || statement->action != statement->head.next;
}

/* An ENTRY lacks the other dummy arguments of its procedure. */
static void drop_absent_arguments(Source *source, Statement *data, Statement *entry,
                                  const Statement *declare)
{
    TokenSpan arguments = inside(entry->rest->next);
    FOR_EACH_ACC_CLAUSE (clause, data)
        FOR_EACH_PART (item, clause.items)
            if (strstr(find_symbol(source, declare, item.begin->text), " dummy ") &&
                find(arguments, item.begin->text) == arguments.end)
                remove_item(source, data, &clause, item);
}

/* Returns false if one part of the procedure runs on into the next, and would lose the data. */
static bool enclose_parts(Source *source, Statement *declare)
{
    Statement *start = last_specification(declare), *end = start;
    while ((end = next_part(source, end))->kind == STATEMENT_ENTRY)
        if (goes_on(end->prev))
            return false;
    for (Statement *next; start != end; start = next) {
        next = next_part(source, start);
        Statement *data =
            insert_after(source, start, "!$acc data @", SPANS(after_keyword(declare)));
        data->position = declare->position;
        if (start->kind == STATEMENT_ENTRY)
            drop_absent_arguments(source, data, start, declare);
        Statement *last = goes_on(next->prev) ? next : next->prev;
        insert_before(source, last, "!$acc end data", NULL);
    }
    return true;
}

static bool has_assumed_length(const Source *source, Statement *declare)
{
    FOR_EACH_ACC_CLAUSE (clause, declare)
        FOR_EACH_PART (item, clause.items)
            if (is_string_of_varying_length(find_symbol(source, declare, item.begin->text)))
                return true;
    return false;
}

/* An ENTRY branches past the start of a `declare`, and a string of assumed length can be in none.
 * Data constructs take its place. */
void repair_declare_in_procedure(Source *source)
{
    FOR_EACH_STATEMENT (declare, source) {
        if (declare->kind != DIRECTIVE_DECLARE || declare->parent)
            continue;
        bool has_entry = next_part(source, declare)->kind == STATEMENT_ENTRY;
        if (((has_entry && flang_said(source, "null operand")) ||
             has_assumed_length(source, declare)) &&
            enclose_parts(source, declare)) {
            remove_statement(source, declare);
            outline(source);
        }
    }
}
