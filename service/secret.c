#include "service/secret.h"

#include <errno.h>
#include <stdio.h>

#include "service/log.h"

enum {
    MAX_SECRET = 1 << 20
};

static const char *read_text(FILE *file, Blob *text)
{
    text->size = fread(text->data, 1, MAX_SECRET, file);
    text->data[text->size] = '\0';
    if (ferror(file))
        return strerror(errno);
    if (!feof(file))
        return "it is larger than 1 MiB";
    return strlen(text->data) == text->size ? NULL : "it is not ASCII or UTF-8 text";
}

Blob *secret_read(const char *path)
{
    Blob *text = blob_new(MAX_SECRET + 1);
    FILE *file = text ? fopen(path, "re") : NULL;
    const char *fault = file ? read_text(file, text) : strerror(errno);
    if (file)
        fclose(file);
    if (!fault)
        return text;
    log_line("cannot read %s: %s", path, fault);
    blob_release(text);
    return NULL;
}

static bool is_divider(char character)
{
    return character == ',' || (unsigned char)character <= ' ';
}

Str secret_next_token(Str *text)
{
    const char *at = str_after_byte_order_mark(*text).data, *end = at + text->size;
    for (bool in_comment = false; at < end && (in_comment || *at == '#' || is_divider(*at)); at++)
        in_comment = *at == '#' || (in_comment && *at != '\n');
    const char *start = at;
    while (at < end && !is_divider(*at))
        at++;
    *text = str_between(at, end);
    return str_between(start, at);
}

bool secret_first_token(const char *path, const char *text, char **token)
{
    *token = NULL;
    Blob *file = path ? secret_read(path) : NULL;
    if (!file && (path || !text))
        return !path;
    Str rest = file ? blob_str(file) : str_from(text), first = secret_next_token(&rest);
    if (first.size)
        *token = strndup(first.data, first.size);
    blob_release(file);
    return *token || LOG_FAILURE("%s holds no token", path ? path : "the variable");
}
