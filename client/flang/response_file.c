#include "client/flang/response_file.h"

#include <ctype.h>
#include <fcntl.h>
#include <sys/stat.h>

enum {
    MAX_NESTING = 32
};

static void expand(Words *words, const char *word, int depth);

/* Splits in place. Quotes of either kind group, and a backslash escapes the next character. */
static void add_words(Words *words, char *at, int depth)
{
    while (*at) {
        if (isspace((unsigned char)*at)) {
            at++;
            continue;
        }
        char *word = at, *end = at, quote = 0;
        for (; *at && (quote || !isspace((unsigned char)*at)); at++) {
            if (*at == '\\' && at[1])
                *end++ = *++at;
            else if (*at == quote)
                quote = 0;
            else if (!quote && (*at == '"' || *at == '\''))
                quote = *at;
            else
                *end++ = *at;
        }
        at += *at != '\0';
        *end = '\0';
        expand(words, word, depth);
    }
}

static void expand(Words *words, const char *word, int depth)
{
    struct stat status;
    bool is_file = word[0] == '@' && stat(word + 1, &status) == 0 && S_ISREG(status.st_mode);
    int file = is_file ? open(word + 1, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0) {
        words_push(words, word);
        return;
    }
    if (depth == MAX_NESTING)
        die("response files nest more than %d deep at %s", MAX_NESTING, word);
    char *text = read_file(file);
    add_words(words, (char *)str_after_byte_order_mark(str_from(text)).data, depth + 1);
}

void add_expanded(Words *words, const char *word)
{
    expand(words, word, 0);
}

void add_quoted_words(Words *words, char *text)
{
    add_words(words, text, 0);
}
