/* Every word in a list of tokens opens the server, so a label, a heading or the syntax of some
 * other format must not pass for one. A list in which that may have happened is refused whole. */
#include "service/secret.h"

#include <ctype.h>
#include <errno.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "service/log.h"

#define LABEL_ADVICE "write a label as 'TOKEN name=LABEL' or 'TOKEN # label'"
#define ALPHANUMERICS "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

enum {
    MAX_SECRET = 1 << 20,
    LONG_TOKEN = 16, /* characters */
    FEW = 4,
};

/* Words that are part of another format. Case is ignored. */
static const struct {
    const char *pattern, *fault;
} foreign_words[] = {
    {"\x7f|\xc2[\x80-\xa0]|\xe2\x80|\xe3\x80\x80|" BYTE_ORDER_MARK "|^\xa0|[ -~]\xa0",
     "has a space, dash or quote that is not ASCII"},
    {"^[[:punct:]]+$", "has punctuation that stands alone, such as '='; write only the token"},
    {"^([$][{(].*|[$][[:alpha:]_]+|%.*%|<.*>)$", "has a placeholder that was never filled in"},
    {"^(none|null|nil|undefined|true|false)$", "has a word that stands for no value"},
    {"^([\"'`].*[\"'`]|[[{][\"'].*|\\[.*])$", "has quotes or brackets; write only the token"},
    {"^[[:alnum:]_.-]*(tokens?[=:]|:$|;$|[=;][\"']?[[:alnum:]+/_-]{16})",
     "has a name or a divider joined to a token, as in NAME=TOKEN; write only the token"},
};

typedef struct Word {
    Str text;
    unsigned line;
    bool follows_blank; /* nothing but blanks lies between it and the word before */
    bool is_random;     /* once it is checked */
} Word;

typedef struct Checker {
    regex_t patterns[COUNT_OF(foreign_words)];
    TokenSource source;
    Word previous, shortest;
    bool has_random;
} Checker;

/* As in hexadecimal, base64 or a UUID, and unlike a phrase, whose dashes come with few numbers. */
static bool looks_random(const char *word)
{
    size_t numbers = 0;
    for (const char *at = word; *at; at++)
        numbers += isdigit((unsigned char)at[0]) && !isdigit((unsigned char)at[1]);
    return strlen(word) >= LONG_TOKEN && !word[strspn(word, ALPHANUMERICS "+/=-_.")] &&
           numbers >= (strpbrk(word, "-_.") ? FEW : 1);
}

static const char *read_text(FILE *file, Blob *text)
{
    text->size = fread(text->data, 1, MAX_SECRET, file);
    text->data[text->size] = '\0';
    if (ferror(file))
        return strerror(errno);
    if (!feof(file))
        return "it is larger than 1 MiB";
    return strlen(text->data) == text->size ? NULL
                                            : "it is UTF-16 or not text; save it as ASCII or UTF-8";
}

/* What leads to no file may be the secret itself, given to the wrong setting. */
static bool may_show(const char *path)
{
    return access(path, F_OK) == 0 || (strchr("/.~", *path) && !looks_random(path));
}

Blob *secret_read(const char *flag, const char *path)
{
    Blob *text = blob_new(MAX_SECRET + 1);
    FILE *file = text ? fopen(path, "re") : NULL;
    const char *fault = file ? read_text(file, text) : strerror(errno);
    if (file)
        fclose(file);
    if (!fault)
        return text;
    log_line("cannot read %s (%s): %s", may_show(path) ? path : "the file", flag, fault);
    blob_release(text);
    return NULL;
}

static bool is_divider(char character)
{
    return character == ',' || (unsigned char)character <= ' ';
}

/* The word after `word`, in a text that ends in NUL. It is empty if there is none. */
static Word next_word(Word word)
{
    const char *at = word.text.data + word.text.size;
    word.follows_blank = word.text.size > 0;
    for (;;) {
        /* Files that were joined have a mark each. */
        if (strncmp(at, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
            at += strlen(BYTE_ORDER_MARK);
        if (*at == '#')
            at += strcspn(at, "\r\n");
        if (!*at || !is_divider(*at))
            break;
        word.line += *at == '\n' || (*at == '\r' && at[1] != '\n');
        word.follows_blank &= !strchr(",\r\n", *at++);
    }
    word.text = (Str){at, 0};
    while (!is_divider(at[word.text.size]))
        word.text.size++;
    return word;
}

static bool refuse(const TokenSource *source, Word word, const char *fault)
{
    return source->is_file ? LOG_FAILURE("%s:%u: this line %s", source->value, word.line, fault)
                           : LOG_FAILURE("%s %s", source->name, fault);
}

/* As `secret-one` and `secret-three` do, or `ci-token` and `dev-token`. */
static bool differ_in_a_part(Str a, Str b)
{
    return MIN(a.size, b.size) > FEW && MAX(a.size, b.size) <= MIN(a.size, b.size) + FEW &&
           (memcmp(a.data, b.data, FEW) == 0 ||
            memcmp(a.data + a.size - FEW, b.data + b.size - FEW, FEW) == 0);
}

/* Tokens that one command made have one length, and those that one person made up have a pattern.
 * A label beside a token has neither. */
static bool are_alike(Word a, Word b)
{
    return (a.is_random && b.is_random) || differ_in_a_part(a.text, b.text) ||
           (a.text.size == b.text.size && a.text.size >= LONG_TOKEN);
}

static const char *fault_of(const Checker *checker, Word word, const char *text)
{
    for (size_t i = 0; i < COUNT_OF(foreign_words); i++)
        if (regexec(&checker->patterns[i], text, 0, NULL, 0) == 0)
            return foreign_words[i].fault;
    if (word.follows_blank && !are_alike(checker->previous, word))
        return "has two words side by side, and each would be a token; " LABEL_ADVICE
               ", and a comma between tokens";
    struct stat status;
    if (!checker->source.is_file && (strpbrk(text, "/.") || strcasestr(text, "token")) &&
        stat(text, &status) == 0 && S_ISREG(status.st_mode))
        return "has the name of a file, which would be the token; add _FILE to the variable's name";
    return NULL;
}

static bool check_word(Checker *checker, Word word)
{
    char *text = strndup(word.text.data, word.text.size);
    if (!text)
        return LOG_FAILURE("out of memory");
    word.is_random = looks_random(text);
    const char *fault = fault_of(checker, word, text);
    free(text);
    checker->has_random |= word.is_random;
    if (!checker->shortest.text.size || word.text.size < checker->shortest.text.size)
        checker->shortest = word;
    checker->previous = word;
    return !fault || refuse(&checker->source, word, fault);
}

/* The field that a word such as `name=nightly` sets, or NULL. Such a word is never a token. */
static Str *field_of(ListedToken *token, Word word)
{
    return str_starts_with(word.text, STR("name="))   ? &token->name
           : str_starts_with(word.text, STR("team=")) ? &token->team
                                                      : NULL;
}

/* Reads the token at `*word` with its name and team, and moves on. Returns a fault, or NULL. */
static const char *read_token(Word *word, ListedToken *token)
{
    *token = (ListedToken){word->text, STR(""), STR("")};
    Str *field = field_of(token, *word);
    for (bool has_token = !field;
         !has_token || (field = field_of(token, *word = next_word(*word)));) {
        if (!has_token || !word->follows_blank)
            return "has name= or team= with no token before it; " LABEL_ADVICE;
        if (field->size)
            return "gives a token two names or two teams";
        const char *start = strchr(word->text.data, '=') + 1;
        *field = str_between(start, word->text.data + word->text.size);
        if (!field->size || field->size > SECRET_MAX_LABEL ||
            strspn(start, ALPHANUMERICS "-_.@") < field->size)
            return "has a name or a team that is not 1 to 64 letters, digits and '-_.@'";
    }
    return NULL;
}

/* A short token may be on its way out, or be a heading. */
static void warn_of_short_token(const Checker *checker)
{
    const TokenSource *source = &checker->source;
    if (!checker->has_random || checker->shortest.text.size >= LONG_TOKEN)
        return;
    char line[16] = "";
    if (source->is_file)
        snprintf(line, sizeof line, ":%u", checker->shortest.line);
    log_line("warning: %s%s has a short token among long random ones; if it is not meant as "
             "one, " LABEL_ADVICE,
             source->is_file ? source->value : source->name, line);
}

static bool check_words(Checker *checker, Word word)
{
    while (word.text.size) {
        Word first = word;
        ListedToken token;
        const char *fault = read_token(&word, &token);
        if (fault)
            return refuse(&checker->source, word, fault);
        if (!check_word(checker, first))
            return false;
    }
    warn_of_short_token(checker);
    return true;
}

static bool check_list(TokenSource source, Word first)
{
    Checker checker = {.source = source};
    size_t count = 0;
    while (count < COUNT_OF(foreign_words) &&
           regcomp(&checker.patterns[count], foreign_words[count].pattern,
                   REG_EXTENDED | REG_ICASE | REG_NOSUB) == 0)
        count++;
    bool is_sound = count == COUNT_OF(foreign_words) ? check_words(&checker, first)
                                                     : LOG_FAILURE("out of memory");
    while (count)
        regfree(&checker.patterns[--count]);
    return is_sound;
}

static bool read_list(TokenSource source, const char *text, TokenTaker *take, void *user)
{
    Word word = next_word((Word){.text = {text, 0}, .line = 1});
    if (!word.text.size)
        return LOG_FAILURE("%s holds no token", source.is_file ? source.value : source.name);
    if (!check_list(source, word))
        return false;
    for (ListedToken token; word.text.size && !read_token(&word, &token);)
        if (!take(user, &token))
            return LOG_FAILURE("out of memory");
    return true;
}

bool secret_read_tokens(TokenSource source, TokenTaker *take, void *user)
{
    if (!source.value)
        return true;
    if (!source.is_file)
        return read_list(source, source.value, take, user);
    Blob *file = secret_read(source.name, source.value);
    bool is_read = file && read_list(source, file->data, take, user);
    blob_release(file);
    return is_read;
}
