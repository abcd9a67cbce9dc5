#include <ctype.h>
#include <stdlib.h>

#include "client/flang/repair/source.h"

typedef struct Lexer {
    Source *source;
    const Character *at, *end;
    bool ignores_blanks;
    Statement *statement;
    char *out; /* where the token's text goes on */
} Lexer;

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static int is_name_character(int c)
{
    return isalnum(c) || c == '_' || c == '$';
}

/* The character that is `ahead` places on, as a small letter, or 0. */
static int peek(const Lexer *lexer, int ahead)
{
    for (const Character *at = lexer->at; at < lexer->end; at++)
        if (!(lexer->ignores_blanks && is_blank(at->value)) && ahead-- == 0)
            return tolower((unsigned char)at->value);
    return 0;
}

static void take(Lexer *lexer)
{
    while (lexer->ignores_blanks && is_blank(lexer->at->value))
        lexer->at++;
    *lexer->out++ = (char)tolower((unsigned char)lexer->at++->value);
}

static void take_while(Lexer *lexer, int test(int))
{
    while (test(peek(lexer, 0)))
        take(lexer);
}

static void take_verbatim(Lexer *lexer, size_t count)
{
    while (count-- && lexer->at < lexer->end)
        *lexer->out++ = lexer->at++->value;
}

/* A doubled quote gives two tokens, which stay side by side. */
static void take_string(Lexer *lexer)
{
    const Character *close = lexer->at + 1;
    while (close < lexer->end && close->value != lexer->at->value)
        close++;
    take_verbatim(lexer, (size_t)(close + 1 - lexer->at));
}

/* The length of an operator such as `.and.` that comes next, or 0. */
static int dotted_size(const Lexer *lexer)
{
    int size = 1;
    while (peek(lexer, 0) == '.' && isalpha(peek(lexer, size)))
        size++;
    return size > 1 && peek(lexer, size) == '.' ? size + 1 : 0;
}

static void take_number(Lexer *lexer)
{
    const Token *first = lexer->statement->head.next, *last = lexer->statement->tail.prev;
    const char *digits = lexer->out;
    take_while(lexer, isdigit);
    bool is_label = last->kind == TOKEN_EDGE, is_size = last->prev == first && is(last, "*");
    if (is_label || is_size)
        return;
    bool may_be_hollerith =
        is(last, "*") ? has_prefix(first->text, "data") : last->kind == TOKEN_SYMBOL;
    if (may_be_hollerith && peek(lexer, 0) == 'h') {
        take(lexer);
        take_verbatim(lexer, strtoul(digits, NULL, 10));
        return;
    }
    if (peek(lexer, 0) == '.' && !dotted_size(lexer)) {
        take(lexer);
        take_while(lexer, isdigit);
    }
    int sign = peek(lexer, 1) == '+' || peek(lexer, 1) == '-';
    if (isdigit(peek(lexer, 1 + sign)) && strchr("edq", peek(lexer, 0))) {
        for (int i = 0; i <= sign; i++)
            take(lexer);
        take_while(lexer, isdigit);
    }
    if (peek(lexer, 0) == '_')
        take(lexer);
}

static TokenKind take_token(Lexer *lexer)
{
    static const char *const pairs[] = {"==", "=>", "<=", ">=", "/=", "**", "//", NULL};
    const Token *last = lexer->statement->tail.prev;
    int c = peek(lexer, 0);
    if (c == '(' && is(last, "format") && last->prev->kind == TOKEN_LITERAL) {
        take_verbatim(lexer, SIZE_MAX);
    } else if (c == '"' || c == '\'') {
        take_string(lexer);
    } else if (isdigit(c) || (c == '.' && isdigit(peek(lexer, 1)))) {
        take_number(lexer);
    } else if (is_name_character(c)) {
        take_while(lexer, is_name_character);
        return TOKEN_NAME;
    } else {
        int size = dotted_size(lexer);
        if (!size)
            size = 1 + is_one_of((char[]){(char)c, (char)peek(lexer, 1), '\0'}, pairs);
        while (size--)
            take(lexer);
        return TOKEN_SYMBOL;
    }
    return TOKEN_LITERAL;
}

static Statement *add_statement(Source *source, Statement *after, const char *sentinel)
{
    Statement *statement = NEW(source->arena, Statement);
    *statement = (Statement){.prev = after, .next = after->next, .sentinel = sentinel};
    statement->head = (Token){.prev = &statement->head, .next = &statement->tail, .text = ""};
    statement->tail = (Token){.prev = &statement->head, .next = &statement->tail, .text = ""};
    statement->end = statement;
    return after->next = after->next->prev = statement;
}

static void take_label(Statement *statement)
{
    Token *first = statement->head.next;
    statement->position = first->position;
    if (!statement->sentinel && (statement->label = literal_value(only(first))))
        remove_tokens(only(first));
}

static Statement *add_statements(Lexer lexer, Statement *after, const char *sentinel)
{
    lexer.out = NEW_ARRAY(lexer.source->arena, char, 2 * (lexer.end - lexer.at) + 1);
    Statement *last = after;
    for (bool follows_blank = false; lexer.at < lexer.end;) {
        char c = lexer.at->value;
        if (!c || is_blank(c) || c == ';') {
            lexer.statement = c == ';' ? NULL : lexer.statement;
            follows_blank = true;
            lexer.at++;
            continue;
        }
        if (!lexer.statement) {
            lexer.statement = add_statement(lexer.source, last, sentinel);
            lexer.statement->follows_semicolon = last != after;
            last = lexer.statement;
        }
        Token token = {
            .text = lexer.out, .position = lexer.at->position, .follows_blank = follows_blank};
        token.kind = take_token(&lexer);
        *lexer.out++ = '\0';
        insert_token(lexer.source, &last->tail, token);
        follows_blank = false;
    }
    for (Statement *statement = last; statement != after; statement = statement->prev)
        take_label(statement);
    return last;
}

Statement *add_line(Source *source, Statement *after, const char *sentinel, const Character *line,
                    size_t size)
{
    Lexer lexer = {.source = source, .at = line, .end = line + size};
    lexer.ignores_blanks = source->is_fixed_form && !sentinel;
    return add_statements(lexer, after, sentinel);
}

Statement *add_text(Source *source, Statement *after, const char *text)
{
    const char *sentinel = has_prefix(text, "!$acc ") ? "!$acc" : NULL;
    text += sentinel ? strlen(sentinel) : 0;
    size_t size = strlen(text);
    Character *line = NEW_ARRAY(source->arena, Character, size + 1);
    for (size_t i = 0; i < size; i++)
        line[i].value = text[i];
    return add_statements((Lexer){.source = source, .at = line, .end = line + size}, after,
                          sentinel);
}

Token *insert_token(Source *source, Token *before, Token model)
{
    Token *token = arena_copy(source->arena, &model, sizeof model);
    token->prev = before->prev;
    token->next = before;
    return before->prev = before->prev->next = token;
}

/* The tokens keep their links to each other, so the span can still be read. */
void remove_tokens(TokenSpan span)
{
    Token *before = span.begin->prev;
    before->next = span.end;
    span.end->prev = before;
}

Token *past(Token *token)
{
    int depth = 0;
    do {
        if (token->kind == TOKEN_SYMBOL)
            depth += (is(token, "(") || is(token, "[")) - (is(token, ")") || is(token, "]"));
        token = token->next;
    } while (depth > 0 && token->kind != TOKEN_EDGE);
    return token;
}

TokenSpan inside(Token *open)
{
    Token *close = past(open)->prev;
    return is(open, "(") && is(close, ")") ? (TokenSpan){open->next, close}
                                           : (TokenSpan){open, open};
}

Token *find(TokenSpan span, const char *text)
{
    for (Token *token = span.begin; token != span.end; token = past(token))
        if (is(token, text) || token->kind == TOKEN_EDGE)
            return token->kind == TOKEN_EDGE ? span.end : token;
    return span.end;
}

Token *past_double_colon(TokenSpan span)
{
    Token *colon = find(span, ":");
    return colon != span.end && is(colon->next, ":") ? colon->next->next : NULL;
}

Token *match(Token *at, TokenSpan span)
{
    FOR_EACH_TOKEN (token, span) {
        if (!is(at, token->text))
            return NULL;
        at = at->next;
    }
    return at;
}

bool take_part(TokenSpan *rest, TokenSpan *part)
{
    if (is_empty(*rest))
        return false;
    *part = (TokenSpan){rest->begin, find(*rest, ",")};
    rest->begin = part->end == rest->end ? rest->end : part->end->next;
    return true;
}

unsigned literal_value(TokenSpan span)
{
    char *end;
    unsigned long value = strtoul(span.begin->text, &end, 10);
    return span.begin->next == span.end && !*end ? (unsigned)value : 0;
}
