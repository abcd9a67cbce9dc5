/* What repairs read and change a source with.
 *
 * New text is in free form, and may have several statements with `;` between them, or be one
 * directive. In it `@` stands for the next of the spans that follow, whose tokens are copied with
 * their positions. A new statement has the position of the one that it is put beside. After an edit
 * the `parent` and `end` of the old statements still hold; those of new ones wait for `outline`. */
#pragma once

#include "client/flang/repair/source.h"

#define SPANS(...) ((const TokenSpan[]){__VA_ARGS__})

/* edit.c */

__attribute__((format(printf, 2, 3))) const char *text_of(Source *source, const char *format, ...);
/* A name that no other has, which `forget_made_up_names` turns back into `model`. */
const char *make_up_name(Source *source, const char *model);
TokenSpan new_tokens(Source *source, const char *text, const TokenSpan spans[]);

/* These return the last statement that they add. */
Statement *insert_after(Source *source, Statement *at, const char *text, const TokenSpan spans[]);
/* A branch to `at` reaches the new text first. */
Statement *insert_before(Source *source, Statement *at, const char *text, const TokenSpan spans[]);
/* A branch to the END statement reaches the new text first. */
static inline Statement *insert_at_end(Source *source, Statement *construct, const char *text)
{
    return insert_before(source, construct->end, text, NULL);
}
/* Puts a BLOCK or an ASSOCIATE, which `text` opens, around a construct or one statement. */
void wrap(Source *source, Statement *construct, const char *text, const TokenSpan spans[]);
void remove_statement(Source *source, Statement *statement);

void replace(Source *source, Statement *statement, TokenSpan old, const char *text,
             const TokenSpan spans[]);
void append(Source *source, Statement *statement, const char *text, const TokenSpan spans[]);
/* Puts `name` for each use of a variable, or of a part of one. */
void substitute(Source *source, Statement *statement, TokenSpan variable, const char *name);
void substitute_within(Source *source, Statement *construct, TokenSpan variable, const char *name);

/* Whether the user wrote the statement, and no repair. */
static inline bool is_users(const Statement *statement)
{
    return statement->head.next->position.file;
}

/* The message begins with "warning: " or "error: ". */
void report(Source *source, SourcePosition position, const char *message);
/* Whether flang's last words on the source have this in them. */
bool flang_said(const Source *source, const char *words);
/* Whether they have an error at the token that begins so. */
bool flang_refused(Source *source, const Token *token, const char *message);

/* clauses.c */

typedef struct SourceClause {
    const char *name;
    TokenSpan whole;
    TokenSpan list;  /* what is in its parentheses */
    TokenSpan items; /* the same, after any modifier or operator */
} SourceClause;

/* The body may change or remove the clause. */
#define FOR_EACH_ACC_CLAUSE(clause, directive)                                                     \
    for (SourceClause(clause) = {.whole.end = (directive)->rest}; next_clause(&(clause));)
/* The same for those of a DO CONCURRENT. */
#define FOR_EACH_LOCALITY(clause, loop)                                                            \
    for (SourceClause(clause) = {.whole.end = past((loop)->rest)}; next_clause(&(clause));)
bool next_clause(SourceClause *clause);
/* Its name is NULL if the directive has none of this name. */
SourceClause find_clause(Statement *directive, const char *name);
/* Whether it moves or finds data. */
bool is_data_clause(const Statement *directive, const SourceClause *clause);
/* `private`, `firstprivate`, `reduction` or `local_init`. */
bool is_private_clause(const SourceClause *clause);
/* Whether any clause, or a private one, has the variable or a part of it. */
bool lists_variable(Statement *directive, const char *name);
bool makes_private(Statement *directive, const char *name);
void remove_clause(Source *source, Statement *directive, const SourceClause *clause);
/* Removes the clause with its last item. */
void remove_item(Source *source, Statement *directive, const SourceClause *clause, TokenSpan item);
/* Adds a clause that holds for every `device_type`. */
void add_clause(Source *source, Statement *directive, const char *text, const TokenSpan spans[]);

/* loops.c */

/* The DO statement that comes first in the body of a loop or after a directive, or NULL. */
Statement *first_loop_in(Statement *construct);
/* The same, if the body has nothing else. */
Statement *only_loop_in(Statement *loop);
unsigned count_indices(Statement *loop);
/* The directive that shares out this loop, or NULL. */
Statement *directive_of(Statement *loop);
/* The last of the tightly nested loops from `loop` on that one directive shares out. */
Statement *innermost_shared_loop(Statement *loop);
/* The outermost construct around a loop, up to its compute construct, that sees the same names. */
Statement *outermost_in_scope(Statement *loop);

/* Makes two directives of a combined one, which stays as the compute construct. Outlines anew. */
void split_combined(Source *source, Statement *combined);

/* data.c */

/* The ENTRY or the end of the procedure's body that comes next. */
Statement *next_part(Source *source, Statement *statement);

/* names.c */

/* The ASSOCIATE or SELECT TYPE around the statement that gives this name, or NULL. */
Statement *construct_that_names(const Statement *statement, const char *name);

/* branches.c */

typedef struct Labels Labels;
/* One that no statement has. `*labels` starts as NULL. */
unsigned make_up_label(Source *source, Labels **labels);

/* The token by which `statement` leaves `construct`: a label, or else the statement's keyword. */
Token *way_out(Statement *construct, Statement *statement);
