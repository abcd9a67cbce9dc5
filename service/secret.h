/* Variables and files that hold tokens and keys. Nothing of their text is ever logged. */
#pragma once

#include "storage/blob.h"

enum {
    SECRET_MAX_LABEL = 64 /* characters of a name or a team */
};

/* The bytes of the file that `flag` names, and a NUL that the size does not count. Logs why it
 * fails. */
Blob *secret_read(const char *flag, const char *path);

/* A variable or a flag for tokens, and its value, which is NULL if it is not set. */
typedef struct TokenSource {
    const char *name;
    const char *value;
    bool is_file;
} TokenSource;

/* As in `TOKEN name=nightly team=solvers`. The name and the team may be empty, and need no escapes
 * in JSON or in metrics. */
typedef struct ListedToken {
    Str text, name, team;
} ListedToken;

/* Returns false when memory has run out. */
typedef bool TokenTaker(void *user, const ListedToken *token);

/* Calls `take` for each token. Fails, and logs why, if a source that is set holds no token, or
 * holds a word that may not be meant as one. */
bool secret_read_tokens(TokenSource source, TokenTaker *take, void *user);
