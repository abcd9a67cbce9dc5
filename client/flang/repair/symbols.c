/* The dump has a line for each scope and for each of its symbols, indented by their depth:
 *
 *   Subprogram scope: s size=288 alignment=8 sourceRange=466 bytes
 *     w, OPTIONAL size=48 offset=216: ObjectEntity dummy type: REAL(4) shape: 1_8:int(n,kind=8)
 *     OtherConstruct scope: size=0 alignment=1 sourceRange=54 bytes
 *       variable_acckiln_7: AssocEntity type: REAL(4) expr:w
 */
#include "client/flang/repair/symbols.h"

#include <ctype.h>
#include <stdlib.h>

#include "client/flang/repair/edit.h"
#include "client/flang/repair/text.h"
#include "core/base/vec.h"

typedef struct Scope {
    struct Scope *parent;
    size_t indent;
    Map symbols;
} Scope;

typedef struct Symbols {
    Map questions; /* from a token or a directive to the name of its answer */
    Map scopes;    /* from such a name to the scope that has it */
    VEC(Statement *) added;
} Symbols;

/* The name is that of a string as long as the variable has dimensions. */
static void ask(Source *source, Statement *before, const void *subject, const Span *variable)
{
    Symbols *symbols = source->symbols;
    const char *name = make_up_name(source, "answer");
    map_put(&symbols->questions, subject, (void *)name);
    const char *text =
        variable ? text_of(source,
                           "associate (asked" MADE_UP " => @); block; intrinsic rank; "
                           "character(rank(asked" MADE_UP ")) :: %s; end block; end associate",
                           name)
                 : text_of(source, "block; integer :: %s; end block", name);
    for (Statement *at = before->prev, *last = insert_after(source, at, text, variable); last != at;
         last = last->prev)
        VEC_PUSH(source->arena, &symbols->added, last);
}

/* An ASSOCIATE cannot take an assumed rank. */
static Map find_assumed_ranks(Source *source)
{
    Map names = {.arena = source->arena};
    FOR_EACH_STATEMENT (statement, source) {
        if (statement->kind != STATEMENT_DECLARATION)
            continue;
        FOR_EACH_TOKEN (token, all_tokens(statement))
            if (is(token, ".") && is(token->next, "."))
                FOR_EACH_PART (entity, declared_entities(statement))
                    *map_str_slot(&names, str_from(entity.begin->text)) = statement;
    }
    return names;
}

static void ask_of_directive(Source *source, Statement *directive, const Map *assumed_ranks)
{
    ask(source, directive, directive, NULL);
    FOR_EACH_ACC_CLAUSE (clause, directive) {
        bool is_private = is_private_clause(&clause);
        if (!is_private && !is_data_clause(directive, &clause))
            continue;
        FOR_EACH_PART (item, clause.items)
            if (is_word(item.begin) && is_word(item.end->prev) &&
                (is_private || item.begin->next == item.end) &&
                !map_str_get(assumed_ranks, str_from(item.begin->text)))
                ask(source, directive, item.begin, &item);
    }
}

int write_questions(Source *source)
{
    Symbols *symbols = source->symbols = NEW(source->arena, Symbols);
    symbols->questions = symbols->scopes = (Map){.arena = source->arena};
    unsigned edits = source->edits;
    Map assumed_ranks = find_assumed_ranks(source);
    FOR_EACH_STATEMENT (statement, source) {
        /* The others go into module files. */
        statement->is_hidden = statement->kind > DIRECTIVE_ROUTINE;
        if (is_executable_directive(statement))
            ask_of_directive(source, statement, &assumed_ranks);
        else if (statement->kind == STATEMENT_DO &&
                 (enclosing(statement, is_compute) || enclosing(statement, is_loop_directive)))
            ask(source, statement, statement->rest, SPANS(only(statement->rest)));
    }
    int file = write_source(source);
    VEC_FOR_EACH (added, &symbols->added)
        remove_statement(source, *added);
    FOR_EACH_STATEMENT (statement, source)
        statement->is_hidden = false;
    source->edits = edits;
    return file;
}

void read_answers(Source *source, const char *dump)
{
    Scope *scope = NULL;
    for (const char *end; *dump; dump = end + (*end != '\0')) {
        end = strchrnul(dump, '\n');
        size_t indent = strspn(dump, " ");
        const char *line = text_of(source, "%.*s", (int)(end - dump), dump) + indent;
        while (scope && scope->indent >= indent)
            scope = scope->parent;
        Str name = {line, strcspn(line, " ,:")};
        if (isupper((unsigned char)*line) && has_prefix(line + name.size, " scope:")) {
            scope = arena_copy(source->arena, &(Scope){scope, indent, {.arena = source->arena}},
                               sizeof(Scope));
        } else if (scope) {
            /* A common block may have the name of a variable. */
            Str key = strstr(line, ": CommonBlockDetails")
                          ? arena_format(source->arena, "/%.*s/", STR_ARGS(name))
                          : name;
            *map_str_slot(&scope->symbols, key) = (void *)(line + name.size);
            if (has_prefix(line, "answer" MADE_UP))
                *map_str_slot(&source->symbols->scopes, name) = scope;
        }
    }
}

static const char *look_up(const Source *source, const void *subject, const char *name)
{
    const char *answer = map_get(&source->symbols->questions, subject);
    const Scope *scope = answer ? map_str_get(&source->symbols->scopes, str_from(answer)) : NULL;
    for (const char *line; scope; scope = scope->parent)
        if ((line = map_str_get(&scope->symbols, str_from(name ? name : answer))))
            return line;
    return "";
}

const char *find_symbol(const Source *source, const Statement *directive, const char *name)
{
    return look_up(source, directive, name);
}

bool has_attribute(const char *symbol, const char *attribute)
{
    const char *found = strstr(symbol, attribute);
    return found && found < strchrnul(symbol, ':');
}

bool find_variable(const Source *source, const Token *first, Variable *variable)
{
    const char *rank = strstr(look_up(source, first, NULL), "CHARACTER(");
    const char *type = strstr(look_up(source, first, "asked" MADE_UP), "type: ");
    const char *end = type ? strstr(type, " expr:") : NULL;
    if (!rank || !end)
        return false;
    const char *symbol = is(first->next, "%") ? "" : look_up(source, first, first->text);
    type += strlen("type: ");
    char *spelled = (char *)arena_format(source->arena, "%.*s", (int)(end - type), type).data;
    for (char *c = spelled; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    *variable = (Variable){.type = spelled,
                           .rank = (unsigned)strtoul(rank + strlen("CHARACTER("), NULL, 10),
                           .is_pointer = has_attribute(symbol, "POINTER"),
                           .is_allocatable = has_attribute(symbol, "ALLOCATABLE"),
                           .is_optional = has_attribute(symbol, "OPTIONAL"),
                           .is_associate_name = strstr(symbol, ": AssocEntity") != NULL};
    return true;
}

bool has_varying_length(const Variable *variable)
{
    const char *length = variable->type + strlen("character(");
    return is_string(variable) && length[strspn(length, "0123456789_")] != ',';
}
