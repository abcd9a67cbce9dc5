/* What flang knows of a source's names. It is asked with the directives hidden, and with an
 * ASSOCIATE for each variable in question, and answers with `-fdebug-dump-symbols`. */
#pragma once

#include "client/flang/repair/source.h"

typedef struct Variable {
    const char *type; /* as a declaration spells it; for a string, with its length and its kind */
    unsigned rank;
    bool is_pointer, is_allocatable, is_optional, is_associate_name;
} Variable;

/* Returns a file in memory for flang to read. The source stays as it is. */
int write_questions(Source *source);
void read_answers(Source *source, const char *dump);

/* Takes the first token of a DO variable in a construct, or of an item of a clause that has no
 * subscripts at its end. Finds nothing for a token that is newer than the questions. */
bool find_variable(const Source *source, const Token *first, Variable *variable);
/* flang's line on what a name means at an executable directive, after the name; or "". */
const char *find_symbol(const Source *source, const Statement *directive, const char *name);
/* Whether that line has the attribute, such as "POINTER", or flang's flag. */
bool has_attribute(const char *symbol, const char *attribute);

static inline bool is_string(const Variable *variable)
{
    return has_prefix(variable->type, "character(");
}

/* Whether it is a string whose length is no constant. */
bool has_varying_length(const Variable *variable);
