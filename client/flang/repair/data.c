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

/* A data construct with the clauses of the `declare`, from `after` to the `end` of the body. */
static Statement *open_data(Source *source, Statement *declare, Statement *after, Statement *end)
{
    Statement *data = insert_after(source, after, "!$acc data @", SPANS(after_keyword(declare)));
    data->position = declare->position;
    insert_before(source, end, "!$acc end data", NULL);
    return data;
}

/* No ENTRY may be in a construct, so all move to the start, and a branch leads to where each was:
 *
 *   way = 0; goto 9              9 continue
 *   entry second(b)                !$acc data copy(a) if(way == 0)
 *   way = 1; goto 9                !$acc data copy(b) if(way == 1)
 *                                  if (way == 1) goto 8
 */
static void enclose_entries(Source *source, Statement *declare, Statement *end, Labels **labels)
{
    const char *way = make_up_name(source, "entry");
    unsigned start = make_up_label(source, labels), count = 0;
    Statement *joint = insert_after(
        source, last_specification(declare),
        text_of(source, "integer :: %s; %s = 0; goto %u; %u continue", way, way, start, start),
        NULL);
    Statement *last = open_data(source, declare, joint, end);
    append(source, last, text_of(source, " if(%s == 0)", way), NULL);
    for (Statement *entry = last; (entry = next_part(source, entry)) != end;) {
        Statement *place = insert_before(source, entry, "continue", NULL);
        place->label = make_up_label(source, labels);
        remove_statement(source, entry);
        insert_after(source, joint->prev,
                     text_of(source, "@; %s = %u; goto %u", way, ++count, start),
                     SPANS(all_tokens(entry)));
        insert_after(source, last,
                     text_of(source, "if (%s == %u) goto %u", way, count, place->label), NULL);
        last = open_data(source, declare, last, end);
        drop_absent_arguments(source, last, entry, declare);
        append(source, last, text_of(source, " if(%s == %u)", way, count), NULL);
    }
}

static bool needs_construct(const Source *source, Statement *declare)
{
    FOR_EACH_ACC_CLAUSE (clause, declare)
        FOR_EACH_PART (item, clause.items)
            if (is_string_of_varying_length(find_symbol(source, declare, item.begin->text)) ||
                (find(item, "%") != item.end && *find_symbol(source, declare, item.begin->text)))
                return true;
    return false;
}

/* An ENTRY branches past the start of a `declare`, and a component or a string of assumed length
 * can be in none. Data constructs take its place. */
void repair_declare_in_procedure(Source *source)
{
    Labels *labels = NULL;
    FOR_EACH_STATEMENT (declare, source) {
        if (declare->kind != DIRECTIVE_DECLARE || declare->parent)
            continue;
        Statement *end = next_part(source, declare);
        bool has_entry = end->kind == STATEMENT_ENTRY;
        if (!(has_entry && flang_said(source, "null operand")) && !needs_construct(source, declare))
            continue;
        while (end->kind == STATEMENT_ENTRY)
            end = next_part(source, end);
        if (has_entry)
            enclose_entries(source, declare, end, &labels);
        else
            open_data(source, declare, last_specification(declare), end);
        remove_statement(source, declare);
        outline(source);
    }
}
