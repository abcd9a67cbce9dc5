#include "client/flang/repair/edit.h"

const char *text_of(Source *source, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    Str text = arena_vformat(source->arena, format, args);
    va_end(args);
    return text.data;
}

const char *make_up_name(Source *source, const char *model)
{
    const char *suffix = strstr(model, MADE_UP);
    int size = (int)(suffix ? (size_t)(suffix - model) : strlen(model));
    return text_of(source, "%.*s" MADE_UP "%u", size, model, ++source->made_up_names);
}

static void copy_tokens(Source *source, Token *before, TokenSpan span, bool follows_blank)
{
    FOR_EACH_TOKEN (token, span) {
        Token *copy = insert_token(source, before, *token);
        if (token == span.begin)
            copy->follows_blank = follows_blank;
    }
}

/* Returns the spans that are left. */
static const TokenSpan *fill_in(Source *source, Statement *statement, const TokenSpan *spans)
{
    FOR_EACH_TOKEN (token, all_tokens(statement)) {
        if (spans && is(token, "@")) {
            copy_tokens(source, token, *spans++, token->follows_blank);
            remove_tokens(only(token));
        }
    }
    return spans;
}

TokenSpan new_tokens(Source *source, const char *text, const TokenSpan spans[])
{
    /* After the `=`, a number is no label. */
    Statement list = {.next = &list};
    Statement *holder = add_text(source, &list, text_of(source, "=%s", text));
    fill_in(source, holder, spans);
    return (TokenSpan){holder->head.next->next, &holder->tail};
}

static Statement *insert(Source *source, Statement *after, SourcePosition position,
                         const char *text, const TokenSpan *spans)
{
    Statement *last = add_text(source, after, text);
    while (after != last) {
        after = after->next;
        after->position = position;
        spans = fill_in(source, after, spans);
        classify(source, after);
    }
    source->edits++;
    return last;
}

Statement *insert_after(Source *source, Statement *at, const char *text, const TokenSpan spans[])
{
    return insert(source, at, at->position, text, spans);
}

Statement *insert_before(Source *source, Statement *at, const char *text, const TokenSpan spans[])
{
    if (at->label)
        insert(source, at->prev, at->position, "continue", NULL)->label = at->label;
    at->label = 0;
    return insert(source, at->prev, at->position, text, spans);
}

void wrap(Source *source, Statement *construct, const char *text, const TokenSpan spans[])
{
    insert_before(source, construct, text, spans);
    insert_after(source, construct->end, has_prefix(text, "block") ? "end block" : "end associate",
                 NULL);
}

/* It keeps its own links, so a walk can go on from it. */
void remove_statement(Source *source, Statement *statement)
{
    statement->prev->next = statement->next;
    statement->next->prev = statement->prev;
    source->edits++;
}

void replace(Source *source, Statement *statement, TokenSpan old, const char *text,
             const TokenSpan spans[])
{
    TokenSpan tokens = new_tokens(source, text, spans);
    if (!is_empty(tokens) && !is_empty(old) && !tokens.begin->position.line)
        tokens.begin->position = old.begin->position;
    bool follows_blank = old.begin->follows_blank || *text == ' ';
    if (!is_empty(old))
        remove_tokens(old);
    copy_tokens(source, old.end, tokens, follows_blank);
    classify(source, statement);
    source->edits++;
}

void append(Source *source, Statement *statement, const char *text, const TokenSpan spans[])
{
    replace(source, statement, (TokenSpan){&statement->tail, &statement->tail}, text, spans);
}

void substitute(Source *source, Statement *statement, TokenSpan variable, const char *name)
{
    FOR_EACH_TOKEN (token, all_tokens(statement)) {
        Token *end = token->kind == TOKEN_NAME ? match(token, variable) : NULL;
        /* Only the argument itself can tell whether it is there. */
        if (!end || (!statement->sentinel && is(token->prev->prev, "present") && is(end, ")")))
            continue;
        if (token->next != end)
            remove_tokens((TokenSpan){token->next, end});
        token->text = name;
        source->edits++;
    }
}

static bool defines_type(const Statement *statement)
{
    return statement->kind == STATEMENT_DEFINITION && is(statement->action, "type");
}

/* Whether it is an interface block that sees no name from outside. */
static bool is_closed(Statement *definition)
{
    if (definition->kind != STATEMENT_DEFINITION || defines_type(definition))
        return false;
    FOR_EACH_WITHIN (statement, definition)
        if (strcmp(statement->keyword, "import") == 0)
            return false;
    return true;
}

void substitute_within(Source *source, Statement *construct, TokenSpan variable, const char *name)
{
    variable = new_tokens(source, "@", &variable);
    FOR_EACH_WITHIN (statement, construct) {
        if (is_closed(statement))
            statement = statement->end;
        /* A component is in no scope. */
        if (statement->kind == STATEMENT_DECLARATION && statement->parent &&
            defines_type(statement->parent))
            FOR_EACH_PART (entity, declared_entities(statement))
                entity.begin->kind = is_word(entity.begin) ? TOKEN_KEYWORD : entity.begin->kind;
        substitute(source, statement, variable, name);
    }
}

void report(Source *source, SourcePosition position, const char *message)
{
    VEC_PUSH(source->arena, &source->reports,
             text_of(source, "%s:%u:%u: %s\n", position.file, position.line,
                     position.column ? position.column : 1, message));
    source->has_error |= has_prefix(message, "error");
}

bool flang_said(const Source *source, const char *words)
{
    return source->failure && strstr(source->failure, words);
}

bool flang_refused(Source *source, const Token *token, const char *message)
{
    SourcePosition at = token->position;
    return flang_said(source, text_of(source, ":%u:%u: error: %s", at.line, at.column, message));
}
