/* A Fortran source as a list of statements, each a list of tokens that know where the user wrote
 * them. This is no parser: it tells a statement's kind by its keyword, and matches the ends of
 * constructs. Whether the statements are valid is for flang to say. */
#pragma once

#include "client/flang/support.h"
#include "core/base/map.h"
#include "core/base/vec.h"

/* Ends each name that a repair makes up, before a number. */
#define MADE_UP "_acckiln_"

typedef struct SourcePosition {
    const char *file;
    unsigned line, column; /* 0 if not known */
} SourcePosition;

typedef enum TokenKind {
    TOKEN_EDGE,    /* stands before and after the tokens of a statement; its text is empty */
    TOKEN_NAME,    /* of something in scope */
    TOKEN_KEYWORD, /* any other word: of a statement, a clause, a component or an argument */
    TOKEN_LABEL,   /* that the statement may branch to */
    TOKEN_LITERAL,
    TOKEN_SYMBOL,
} TokenKind;

typedef struct Token {
    struct Token *prev, *next;
    const char *text; /* in small letters, but for strings */
    SourcePosition position;
    TokenKind kind;
    bool follows_blank;
} Token;

/* From `begin` up to `end`, which is not part of it. */
typedef struct TokenSpan {
    Token *begin, *end;
} TokenSpan;

typedef enum StatementKind {
    STATEMENT_OTHER,
    STATEMENT_ASSIGNMENT,
    STATEMENT_ALLOCATE,
    STATEMENT_CONTINUE,
    STATEMENT_ENTRY,
    STATEMENT_END_OF_BODY, /* CONTAINS, or the END of a procedure, a program or a module */
    STATEMENT_RETURN,
    STATEMENT_EXIT,
    STATEMENT_CYCLE,
    STATEMENT_USE,
    STATEMENT_DECLARATION,   /* that may bring a variable into being */
    STATEMENT_EXTERNAL,      /* or INTRINSIC */
    STATEMENT_SPECIFICATION, /* any other that comes before the executable ones */
    STATEMENT_END,           /* of one of the constructs below */
    STATEMENT_DO,            /* with a variable */
    STATEMENT_DO_CONCURRENT,
    STATEMENT_DO_WHILE, /* or with no control */
    STATEMENT_BLOCK,
    STATEMENT_ASSOCIATE,
    STATEMENT_SELECT_TYPE, /* or RANK */
    STATEMENT_SELECT_CASE,
    STATEMENT_DEFINITION, /* of a type, or an interface block */
    STATEMENT_FOREIGN_DIRECTIVE,
    /* OpenACC, from here on */
    DIRECTIVE_DECLARE,
    DIRECTIVE_ROUTINE,
    DIRECTIVE_END,
    DIRECTIVE_END_LOOP,
    DIRECTIVE_END_ATOMIC,
    /* Those that begin an executable construct or are one, from here on */
    DIRECTIVE_OTHER,
    DIRECTIVE_ATOMIC,
    DIRECTIVE_MOVE, /* enter data, exit data, update */
    DIRECTIVE_DATA, /* or host_data */
    DIRECTIVE_COMPUTE,
    DIRECTIVE_COMBINED,
    DIRECTIVE_LOOP,
} StatementKind;

typedef struct Statement {
    struct Statement *prev, *next;
    Token head, tail;
    SourcePosition position;
    const char *sentinel; /* of a directive, or NULL */
    unsigned label;
    bool follows_semicolon;
    bool is_hidden; /* from flang */

    /* Set by `classify`. Those of an IF statement describe its action. */
    StatementKind kind;
    const char *keyword; /* without blanks; "" if it is not one that matters here */
    const char *name;    /* of the construct that it begins, or NULL */
    Token *action;       /* the first token of the keyword */
    Token *rest;         /* the first after it */

    /* Set by `outline`. */
    struct Statement *parent; /* the innermost construct around it, of the kinds above */
    struct Statement *end;    /* of the construct that it begins, or else itself */
} Statement;

typedef struct Source {
    Arena *arena;
    bool is_fixed_form;
    Statement edge; /* before the first statement and after the last */
    unsigned edits, made_up_names;
    VEC(const char *) reports; /* for the user */
    bool has_error;            /* among them */
    bool needs_symbols;        /* before flang first runs */
    bool keeps_plain_loops;    /* flang must not turn a DO with no directive into an acc.loop */
    const char *failure; /* what flang said of the source as it stands; NULL before it has run */
    struct Symbols *symbols;
} Source;

#define FOR_EACH_STATEMENT(statement, source)                                                      \
    for (Statement * (statement) = (source)->edge.next; (statement) != &(source)->edge;            \
         (statement) = (statement)->next)
/* Those after `construct`, up to and with its end. */
#define FOR_EACH_WITHIN(statement, construct)                                                      \
    for (Statement * (statement) = (construct);                                                    \
         (statement) != (construct)->end && ((statement) = (statement)->next);)
#define FOR_EACH_TOKEN(token, span)                                                                \
    for (Token * (token) = (span).begin; (token) != (span).end; (token) = (token)->next)
/* The parts between the commas that are in no parentheses. The body may replace the part. */
#define FOR_EACH_PART(part, span)                                                                  \
    for (TokenSpan part##_rest = (span), (part); take_part(&part##_rest, &(part));)

/* tokens.c */

typedef struct Character {
    char value;
    SourcePosition position;
} Character;

/* Adds the statements of a line, whose continuations are joined, and returns the last of them. */
Statement *add_line(Source *source, Statement *after, const char *sentinel, const Character *line,
                    size_t size);
/* The same for free-form text that has no position. */
Statement *add_text(Source *source, Statement *after, const char *text);
Token *insert_token(Source *source, Token *before, Token model);
void remove_tokens(TokenSpan span);

static inline bool is(const Token *token, const char *text)
{
    return token->text[0] == text[0] && strcmp(token->text, text) == 0;
}

static inline bool is_word(const Token *token)
{
    return token->kind == TOKEN_NAME || token->kind == TOKEN_KEYWORD;
}

static inline bool is_empty(TokenSpan span)
{
    return span.begin == span.end;
}

static inline TokenSpan only(Token *token)
{
    return (TokenSpan){token, token->next};
}

static inline TokenSpan all_tokens(Statement *statement)
{
    return (TokenSpan){statement->head.next, &statement->tail};
}

static inline TokenSpan after_keyword(Statement *statement)
{
    return (TokenSpan){statement->rest, &statement->tail};
}

/* The next token; after an opening parenthesis or bracket, the one that follows its match. */
Token *past(Token *token);
/* What is between an opening parenthesis and its match. Empty for any other token. */
TokenSpan inside(Token *open);
/* The first token with this text that is in no parentheses, or the span's end. */
Token *find(TokenSpan span, const char *text);
/* What follows a `::` that is in no parentheses, or NULL. */
Token *past_double_colon(TokenSpan span);
/* If the tokens from `at` on spell `span`, the one that follows them; otherwise NULL. */
Token *match(Token *at, TokenSpan span);
bool take_part(TokenSpan *rest, TokenSpan *part);
/* The number that the span consists of, or 0. */
unsigned literal_value(TokenSpan span);

/* statements.c */

void classify(Source *source, Statement *statement);
/* Returns false if the constructs do not nest. A DO that ends at a label gets an END DO. */
bool outline(Source *source);

static inline bool is_do(const Statement *statement)
{
    return statement->kind >= STATEMENT_DO && statement->kind <= STATEMENT_DO_WHILE;
}

static inline bool is_acc(const Statement *statement)
{
    return statement->kind >= DIRECTIVE_DECLARE;
}

static inline bool is_executable_directive(const Statement *statement)
{
    return statement->kind >= DIRECTIVE_OTHER;
}

static inline bool is_compute(const Statement *statement)
{
    return statement->kind == DIRECTIVE_COMPUTE || statement->kind == DIRECTIVE_COMBINED;
}

static inline bool is_loop_directive(const Statement *statement)
{
    return statement->kind == DIRECTIVE_LOOP || statement->kind == DIRECTIVE_COMBINED;
}

/* Whether the construct may have names of its own. */
static inline bool is_scope(const Statement *statement)
{
    return statement->kind >= STATEMENT_BLOCK && statement->kind <= STATEMENT_SELECT_TYPE;
}

/* The innermost construct around the statement that passes the test, or NULL. */
Statement *enclosing(const Statement *statement, bool test(const Statement *));
/* The list of variables that a declaration declares. */
TokenSpan declared_entities(Statement *declaration);
