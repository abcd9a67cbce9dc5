#include <ctype.h>

#include "client/flang/repair/source.h"

typedef struct Keyword {
    const char *text;
    StatementKind kind;
} Keyword;

/* In fixed form a name may follow a keyword with no blank, so a keyword comes before any that it
 * begins with. Those that only a parenthesis can follow need no row. */
static const Keyword statement_keywords[] = {
    {"abstractinterface", STATEMENT_DEFINITION},
    {"allocatable", STATEMENT_DECLARATION},
    {"allocate", STATEMENT_ALLOCATE},
    {"associate", STATEMENT_ASSOCIATE},
    {"asynchronous", STATEMENT_SPECIFICATION},
    {"backspace", STATEMENT_OTHER},
    {"blockdata", STATEMENT_OTHER},
    {"block", STATEMENT_BLOCK},
    {"call", STATEMENT_OTHER},
    {"casedefault", STATEMENT_OTHER},
    {"character", STATEMENT_DECLARATION},
    {"classdefault", STATEMENT_OTHER},
    {"classis", STATEMENT_OTHER},
    {"class", STATEMENT_DECLARATION},
    {"common", STATEMENT_SPECIFICATION},
    {"complex", STATEMENT_DECLARATION},
    {"contains", STATEMENT_END_OF_BODY},
    {"contiguous", STATEMENT_SPECIFICATION},
    {"continue", STATEMENT_CONTINUE},
    {"cycle", STATEMENT_CYCLE},
    {"data", STATEMENT_SPECIFICATION},
    {"dimension", STATEMENT_DECLARATION},
    {"doublecomplex", STATEMENT_DECLARATION},
    {"doubleprecision", STATEMENT_DECLARATION},
    {"do", STATEMENT_DO},
    {"elseif", STATEMENT_OTHER},
    {"elsewhere", STATEMENT_OTHER},
    {"endassociate", STATEMENT_END},
    {"endblockdata", STATEMENT_OTHER},
    {"endblock", STATEMENT_END},
    {"enddo", STATEMENT_END},
    {"endenum", STATEMENT_SPECIFICATION},
    {"endfile", STATEMENT_OTHER},
    {"endfunction", STATEMENT_END_OF_BODY},
    {"endif", STATEMENT_OTHER},
    {"endinterface", STATEMENT_END},
    {"endmodule", STATEMENT_END_OF_BODY},
    {"endprocedure", STATEMENT_END_OF_BODY},
    {"endprogram", STATEMENT_END_OF_BODY},
    {"endselect", STATEMENT_END},
    {"endsubmodule", STATEMENT_END_OF_BODY},
    {"endsubroutine", STATEMENT_END_OF_BODY},
    {"endtype", STATEMENT_END},
    {"entry", STATEMENT_ENTRY},
    {"enumerator", STATEMENT_DECLARATION},
    {"enum", STATEMENT_SPECIFICATION},
    {"equivalence", STATEMENT_SPECIFICATION},
    {"errorstop", STATEMENT_OTHER},
    {"exit", STATEMENT_EXIT},
    {"external", STATEMENT_EXTERNAL},
    {"flush", STATEMENT_OTHER},
    {"format", STATEMENT_SPECIFICATION},
    {"goto", STATEMENT_OTHER},
    {"implicit", STATEMENT_SPECIFICATION},
    {"import", STATEMENT_SPECIFICATION},
    {"integer", STATEMENT_DECLARATION},
    {"intent", STATEMENT_SPECIFICATION},
    {"interface", STATEMENT_DEFINITION},
    {"intrinsic", STATEMENT_EXTERNAL},
    {"logical", STATEMENT_DECLARATION},
    {"namelist", STATEMENT_SPECIFICATION},
    {"optional", STATEMENT_SPECIFICATION},
    {"parameter", STATEMENT_SPECIFICATION},
    {"pointer", STATEMENT_DECLARATION},
    {"print", STATEMENT_OTHER},
    {"procedure", STATEMENT_SPECIFICATION},
    {"rankdefault", STATEMENT_OTHER},
    {"read", STATEMENT_OTHER},
    {"real", STATEMENT_DECLARATION},
    {"return", STATEMENT_RETURN},
    {"rewind", STATEMENT_OTHER},
    {"save", STATEMENT_SPECIFICATION},
    {"selectcase", STATEMENT_SELECT_CASE},
    {"selectrank", STATEMENT_SELECT_TYPE},
    {"selecttype", STATEMENT_SELECT_TYPE},
    {"stop", STATEMENT_OTHER},
    {"target", STATEMENT_DECLARATION},
    {"type", STATEMENT_DECLARATION},
    {"use", STATEMENT_USE},
    {"value", STATEMENT_SPECIFICATION},
    {"volatile", STATEMENT_SPECIFICATION},
    {NULL, STATEMENT_OTHER},
};

static const Keyword directive_keywords[] = {
    {"atomic", DIRECTIVE_ATOMIC},
    {"data", DIRECTIVE_DATA},
    {"declare", DIRECTIVE_DECLARE},
    {"endatomic", DIRECTIVE_END_ATOMIC},
    {"enddata", DIRECTIVE_END},
    {"endhost_data", DIRECTIVE_END},
    {"endkernelsloop", DIRECTIVE_END_LOOP},
    {"endkernels", DIRECTIVE_END},
    {"endloop", DIRECTIVE_END_LOOP},
    {"endparallelloop", DIRECTIVE_END_LOOP},
    {"endparallel", DIRECTIVE_END},
    {"endserialloop", DIRECTIVE_END_LOOP},
    {"endserial", DIRECTIVE_END},
    {"enterdata", DIRECTIVE_MOVE},
    {"exitdata", DIRECTIVE_MOVE},
    {"host_data", DIRECTIVE_DATA},
    {"kernelsloop", DIRECTIVE_COMBINED},
    {"kernels", DIRECTIVE_COMPUTE},
    {"loop", DIRECTIVE_LOOP},
    {"parallelloop", DIRECTIVE_COMBINED},
    {"parallel", DIRECTIVE_COMPUTE},
    {"routine", DIRECTIVE_ROUTINE},
    {"serialloop", DIRECTIVE_COMBINED},
    {"serial", DIRECTIVE_COMPUTE},
    {"update", DIRECTIVE_MOVE},
    {NULL, DIRECTIVE_OTHER},
};

/* Leaves the token its first `size` characters, and makes a label and a name of the others. */
static void split(Source *source, Token *token, size_t size)
{
    Token rest = {.text = token->text + size, .position = token->position, .kind = TOKEN_NAME};
    rest.position.column += rest.position.column ? (unsigned)size : 0;
    token->text = arena_format(source->arena, "%.*s", (int)size, token->text).data;
    size_t digits = strspn(rest.text, "0123456789");
    rest.kind = digits ? TOKEN_LITERAL : TOKEN_NAME;
    token = insert_token(source, token->next, rest);
    if (digits && rest.text[digits])
        split(source, token, digits);
}

/* If the words from `*at` on spell the keyword, moves past them. */
static bool take_keyword(Source *source, Token **at, const char *keyword)
{
    Token *token = *at;
    for (; *keyword; token = token->next) {
        if (!is_word(token) || *token->text != *keyword)
            return false;
        if (has_prefix(keyword, token->text)) {
            keyword += strlen(token->text);
        } else if (source->is_fixed_form && has_prefix(token->text, keyword)) {
            split(source, token, strlen(keyword));
            keyword = "";
        } else {
            return false;
        }
    }
    for (; *at != token; *at = (*at)->next)
        (*at)->kind = TOKEN_KEYWORD;
    return true;
}

static void look_up_keyword(Source *source, Statement *statement, const Keyword *keyword)
{
    Token *first = statement->rest = statement->action;
    while (keyword->text && !take_keyword(source, &statement->rest, keyword->text))
        keyword++;
    statement->kind = keyword->kind;
    if (keyword->text)
        statement->keyword = keyword->text;
    else
        statement->rest = first->next;
    if (is_word(first))
        first->kind = TOKEN_KEYWORD;
}

static void mark_keywords(TokenSpan span)
{
    for (Token *token = span.begin; token != span.end && *token->text; token = past(token))
        if (is_word(token))
            token->kind = TOKEN_KEYWORD;
}

static void mark_labels(TokenSpan span)
{
    FOR_EACH_PART (part, span)
        if (literal_value(part))
            part.begin->kind = TOKEN_LABEL;
}

/* `name=` is the keyword of an argument, except in the header of a loop or an implied DO. */
static void mark_arguments(const Statement *statement, Token *open)
{
    static const char *const headers[] = {"forall", "concurrent", "data", "parameter", NULL};
    static const char *const branches[] = {"err", "end", "eor", NULL};
    const Token *before = open->prev;
    if (!is_word(before) || (before->kind == TOKEN_KEYWORD && !is(before->prev, "%") &&
                             is_one_of(before->text, headers)))
        return;
    FOR_EACH_PART (part, inside(open)) {
        Token *first = part.begin;
        if (is(first, "*") && strcmp(statement->keyword, "call") == 0)
            mark_labels((TokenSpan){first->next, part.end});
        if (!is_word(first) || !is(first->next, "="))
            continue;
        first->kind = TOKEN_KEYWORD;
        if (open == statement->rest && is_one_of(first->text, branches))
            mark_labels((TokenSpan){first->next->next, part.end});
    }
}

/* Only a comma tells `do10i=1,9` from an assignment. */
static bool is_assignment(TokenSpan span)
{
    Token *token = span.begin->next;
    while (is(token, "(") || is(token, "[") || is(token, "%"))
        token = is(token, "%") ? token->next->next : past(token);
    return (is(token, "=") || is(token, "=>")) &&
           find((TokenSpan){token, span.end}, ",") == span.end;
}

static void classify_do(Source *source, Statement *statement)
{
    Token *rest = statement->rest;
    rest = rest->kind == TOKEN_LITERAL ? rest->next : rest;
    rest = is(rest, ",") ? rest->next : rest;
    statement->rest = rest;
    if (is(rest->next, "="))
        return;
    bool is_concurrent = take_keyword(source, &statement->rest, "concurrent");
    statement->kind = is_concurrent ? STATEMENT_DO_CONCURRENT : STATEMENT_DO_WHILE;
    mark_keywords(after_keyword(statement));
}

static void classify_declaration(Statement *statement)
{
    Token *rest = statement->rest, *entities = past_double_colon(after_keyword(statement));
    if (entities)
        mark_keywords((TokenSpan){rest, entities});
    if (strcmp(statement->keyword, "type") != 0 || is(rest, "("))
        return;
    bool is_guard = is(rest, "is") && is(rest->next, "(");
    statement->kind = is_guard ? STATEMENT_OTHER : STATEMENT_DEFINITION;
    mark_keywords(after_keyword(statement));
}

/* Passes over the condition of an IF, WHERE or FORALL that has its action on the same line. */
static void find_action(Statement *statement)
{
    static const char *const guards[] = {"if", "where", "forall", NULL};
    Token *first;
    while (is_one_of((first = statement->action)->text, guards) && is(first->next, "(") &&
           !is_assignment((TokenSpan){first, &statement->tail}) && *past(first->next)->text) {
        first->kind = TOKEN_KEYWORD;
        statement->action = past(first->next);
    }
}

static void classify_statement(Source *source, Statement *statement)
{
    Token *first = statement->action;
    if (is_word(first) && is(first->next, ":") && !is(first->next->next, ":")) {
        statement->name = first->text;
        statement->action = first->next->next;
    }
    find_action(statement);
    TokenSpan action = {statement->action, &statement->tail};
    if (is_word(action.begin) && is_assignment(action)) {
        statement->kind = STATEMENT_ASSIGNMENT;
        statement->rest = action.end;
        return;
    }
    look_up_keyword(source, statement, statement_keywords);
    TokenSpan rest = after_keyword(statement);
    if (statement->kind == STATEMENT_DO)
        classify_do(source, statement);
    else if (statement->kind == STATEMENT_DECLARATION)
        classify_declaration(statement);
    else if (strcmp(statement->keyword, "goto") == 0)
        mark_labels(is(rest.begin, "(") ? inside(rest.begin) : rest);
    else if (action.begin->kind == TOKEN_LITERAL) /* an arithmetic IF */
        mark_labels(action);
    else if (statement->kind == STATEMENT_USE || statement->kind == STATEMENT_END ||
             has_prefix(action.begin->text, "end") != has_prefix(statement->keyword, "endfile") ||
             has_prefix(statement->keyword, "else"))
        mark_keywords(rest);
    if (statement->kind == STATEMENT_BLOCK && !is_empty(rest))
        statement->kind = STATEMENT_OTHER;
    if (is(action.begin, "end") && action.begin->next == action.end)
        statement->kind = STATEMENT_END_OF_BODY;
}

/* In fixed form, a continuation line may put a clause right after one that has no list. */
static void split_clauses(Source *source, Statement *directive)
{
    static const char *const bare[] = {"async",      "auto",        "finalize", "gang",
                                       "if_present", "independent", "nohost",   "self",
                                       "seq",        "vector",      "wait",     "worker"};
    for (Token *token = directive->rest; *token->text; token = past(token)) {
        for (size_t i = 0; i < COUNT_OF(bare); i++) {
            size_t size = strlen(bare[i]);
            if (has_prefix(token->text, bare[i]) && isalpha((unsigned char)token->text[size]))
                split(source, token, size);
        }
    }
}

static void classify_directive(Source *source, Statement *statement)
{
    static const char *const with_keywords[] = {"default", "device_type", "dtype", NULL};
    statement->kind = STATEMENT_FOREIGN_DIRECTIVE;
    if (strcmp(statement->sentinel, "!$acc") == 0)
        look_up_keyword(source, statement, directive_keywords);
    if (is_acc(statement) && source->is_fixed_form)
        split_clauses(source, statement);
    mark_keywords(all_tokens(statement));
    for (Token *token = statement->rest; *token->text; token = past(token)) {
        if (is_one_of(token->prev->text, with_keywords))
            mark_keywords(inside(token));
        FOR_EACH_PART (part, inside(token))
            if (is(part.begin->next, ":"))
                mark_keywords(only(part.begin));
    }
}

void classify(Source *source, Statement *statement)
{
    FOR_EACH_TOKEN (token, all_tokens(statement)) {
        /* The letter of `z'ff'` is no name either. */
        if (is_word(token))
            token->kind = is(token->prev, "%") || (!token->text[1] && *token->next->text &&
                                                   strchr("'\"", *token->next->text))
                              ? TOKEN_KEYWORD
                              : TOKEN_NAME;
    }
    statement->keyword = "";
    statement->name = NULL;
    statement->action = statement->rest = statement->head.next;
    if (statement->sentinel)
        classify_directive(source, statement);
    else
        classify_statement(source, statement);
    FOR_EACH_TOKEN (token, all_tokens(statement))
        if (is(token, "("))
            mark_arguments(statement, token);
}

TokenSpan declared_entities(Statement *declaration)
{
    Token *first = past_double_colon(after_keyword(declaration));
    if (!first) {
        first = declaration->rest;
        first = is(first, "*") ? past(first->next) : is(first, "(") ? past(first) : first;
    }
    return (TokenSpan){first, &declaration->tail};
}

Statement *enclosing(const Statement *statement, bool test(const Statement *))
{
    Statement *around = statement->parent;
    while (around && !test(around))
        around = around->parent;
    return around;
}

/* Constructs */

static bool begins_construct(const Statement *statement)
{
    return (statement->kind >= STATEMENT_DO && statement->kind <= STATEMENT_DEFINITION) ||
           statement->kind >= DIRECTIVE_DATA;
}

static bool ends(const Statement *end, const Statement *construct)
{
    return is_acc(end) == is_acc(construct) &&
           strstr(construct->keyword, end->keyword + strlen("end"));
}

/* The label of a DO's last statement, or NULL. */
static Token *last_label(const Statement *construct)
{
    Token *label = construct && is_do(construct) ? construct->action->next : NULL;
    return label && label->kind == TOKEN_LITERAL ? label : NULL;
}

/* Returns the construct that is still open. `*at` moves on to a loop's `end` directive. */
static Statement *close_construct(Statement *open, Statement **at)
{
    open->end = *at;
    Statement *around = open->parent, *next = (*at)->next;
    if (!is_do(open) || !around || !is_loop_directive(around))
        return around;
    if ((next->kind == DIRECTIVE_END_LOOP || next->kind == DIRECTIVE_END) && ends(next, around)) {
        next->parent = around;
        *at = next;
    }
    around->end = *at;
    return around->parent;
}

bool outline(Source *source)
{
    Statement *open = NULL;
    unsigned label = 0; /* of the last statement that had one */
    FOR_EACH_STATEMENT (statement, source) {
        statement->parent = open;
        statement->end = statement;
        label = statement->label || statement->kind != STATEMENT_END ? statement->label : label;
        Token *last = last_label(open);
        if (statement->kind == STATEMENT_END || statement->kind == DIRECTIVE_END) {
            if (!open || !ends(statement, open) || is_loop_directive(open))
                return false;
            if (last) {
                remove_tokens(
                    (TokenSpan){last, is(last->next, ",") ? last->next->next : last->next});
                classify(source, open);
            }
            open = close_construct(open, &statement);
        } else if (begins_construct(statement)) {
            open = statement;
        }
        if (label && (last = last_label(open)) && literal_value(only(last)) == label) {
            Statement *end = add_text(source, statement, "end do");
            end->position = statement->position;
            classify(source, end);
        }
    }
    return !open;
}
