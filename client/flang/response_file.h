#pragma once

#include "client/flang/support.h"

/* Adds `word`, or for "@FILE" the words in that file, split as flang splits them. An "@" word
 * that names no regular file is added as it is, for flang to deal with. */
void add_expanded(Words *words, const char *word);

/* Adds the words of such a text, which it splits in place. */
void add_quoted_words(Words *words, char *text);
