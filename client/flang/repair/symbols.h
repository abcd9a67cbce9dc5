/* What flang knows of a source's names. It is asked with the directives hidden, and with an
 * ASSOCIATE for each variable in question, and answers with `-fdebug-dump-symbols`. */
#pragma once

#include "client/flang/repair/source.h"

typedef struct SourceVariable {
    const char *type;   /* as a declaration spells it; for a string, with its length and its kind */
    const char *length; /* a variable that a repair has given the length of the string, or NULL */
    unsigned rank;
    bool is_pointer, is_allocatable, is_optional, is_associate_name, is_asynchronous;
    bool is_class_dummy; /* and neither a pointer, allocatable nor optional */
} SourceVariable;

/* Adds the names that the statement declares optional. This does not ask flang. */
void note_optionals(Map *names, Statement *statement);

/* Returns a file in memory for flang to read. The source stays as it is. */
int write_questions(Source *source);
void read_answers(Source *source, const char *dump);

/* Takes the first token of a DO variable in a construct, of what an atomic assigns, of a private
 * item that ends in a name, or of an item that is an associate name. Finds nothing for a token that
 * is newer than the questions. */
bool find_variable(const Source *source, const Token *first, SourceVariable *variable);
/* flang's line on what a name means at an executable directive or in a BLOCK, after the name; or
 * "". */
const char *find_symbol(const Source *source, const Statement *directive, const char *name);
/* The same for a component too, and for a name of a module from that module. */
const char *find_definition(const Source *source, const Statement *directive, const Token *name);
/* Whether that line has the attribute, such as "POINTER", or flang's flag. */
bool has_attribute(const char *symbol, const char *attribute);

static inline bool is_string(const SourceVariable *variable)
{
    return has_prefix(variable->type, "character(");
}

bool has_varying_length(const SourceVariable *string);

/* Whether that line is of a scalar string whose length is no constant, and is in no descriptor. */
bool is_string_of_varying_length(const char *symbol);

/* Whether that line is of a logical array whose bounds are 1 and a constant. */
bool is_fixed_logical_array(const char *symbol);
/* Whether it is surely a record with no allocatable or pointer component, at any depth. */
bool is_plain_record(const Source *source, const SourceVariable *variable);

/* Text that declares `name` as the item of a clause is declared, with an `@` for each mention of
 * that item; or NULL if its type cannot be named at the directive. */
const char *declare_like(Source *source, Statement *directive, const Token *first,
                         const SourceVariable *variable, const char *name);
