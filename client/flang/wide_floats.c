#include "client/flang/wide_floats.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "client/flang/support.h"

#if !__HAVE_FLOAT128
__float128 strtof128(const char *text, char **end); /* glibc declares it only to GCC */
#endif

enum {
    F80_BYTES = 10,
    F128_BYTES = 16
};

/* The size of the type at the start of `type` if it is a wide float, else 0. */
static size_t wide_size(Str type)
{
    if (str_starts_with(type, STR("f80")))
        return F80_BYTES;
    return str_starts_with(type, STR("f128")) ? F128_BYTES : 0;
}

/* `at` follows a literal. Reads " : f80", or " : tensor<2x3xcomplex<f80>>" and the like. */
static size_t wide_size_after(const char *at, const char *end)
{
    static const char *const wrappers[] = {"tensor<", "vector<", "complex<"};
    if (!str_starts_with(str_between(at, end), STR(" : ")))
        return 0;
    at += strlen(" : ");
    for (size_t i = 0; i < COUNT_OF(wrappers); i++) {
        if (str_starts_with(str_between(at, end), str_from(wrappers[i])))
            at += strlen(wrappers[i]);
        while (at < end && (isdigit((unsigned char)*at) || *at == 'x'))
            at++;
    }
    return wide_size(str_between(at, end));
}

/* Most modules name these types only in their data layout, as "f80 = ...". */
static bool mentions(Str text, Str type)
{
    const char *at = text.data, *end = at + text.size;
    while ((at = memmem(at, (size_t)(end - at), type.data, type.size))) {
        bool starts_word = at > text.data && strchr(" x<", at[-1]);
        at += type.size;
        if (starts_word && !str_starts_with(str_between(at, end), STR(" = ")))
            return true;
    }
    return false;
}

/* Assumes a little-endian machine. f80 exists only on x86, where it is `long double`. */
static void write_bits(FILE *out, Str decimal, size_t size)
{
    char text[128];
    snprintf(text, sizeof text, "%.*s", STR_ARGS(decimal));
    union {
        long double f80;
        __typeof__(strtof128(text, NULL)) f128;
        unsigned char bytes[F128_BYTES];
    } value = {.bytes = {0}};
    if (size == F80_BYTES)
        value.f80 = strtold(text, NULL);
    else
        value.f128 = strtof128(text, NULL);
    fputs("0x", out);
    while (size--)
        fprintf(out, "%02X", value.bytes[size]);
}

static bool is_word_char(char c)
{
    return isalnum((unsigned char)c) || (c && strchr("_$.%@#!^+-", c));
}

/* A token is a string, a run of word characters (as any number is), or one other character. */
static const char *token_end(const char *at, const char *end)
{
    if (*at == '"') {
        for (at++; at < end && *at != '"'; at++)
            at += *at == '\\' && at + 1 < end;
        return at < end ? at + 1 : end;
    }
    if (!is_word_char(*at))
        return at + 1;
    while (at < end && is_word_char(*at))
        at++;
    return at;
}

static bool is_decimal_float(Str token)
{
    size_t sign = token.data[0] == '-';
    return token.size > sign && isdigit((unsigned char)token.data[sign]) &&
           memchr(token.data, '.', token.size);
}

static void rewrite(FILE *out, Str text)
{
    const char *end = text.data + text.size, *written = text.data, *dense_end = text.data;
    size_t dense_size = 0;
    for (const char *at = text.data, *next; at < end; at = next) {
        next = token_end(at, end);
        Str token = str_between(at, next);
        if (str_is(token, "dense") && next < end && *next == '<') {
            dense_end = next;
            while (dense_end < end && *dense_end != '>')
                dense_end = token_end(dense_end, end);
            dense_size = dense_end < end ? wide_size_after(dense_end + 1, end) : 0;
        }
        if (!is_decimal_float(token))
            continue;
        size_t size = at < dense_end ? dense_size : wide_size_after(next, end);
        if (size) {
            fwrite(written, 1, (size_t)(at - written), out);
            write_bits(out, token, size);
            written = next;
        }
    }
    fwrite(written, 1, (size_t)(end - written), out);
}

int exact_wide_floats(int ir)
{
    Str text;
    map_file(ir, &text);
    if (mentions(text, STR("f80")) || mentions(text, STR("f128"))) {
        close(ir);
        ir = memory_file();
        FILE *out = fdopen(dup(ir), "w");
        if (out)
            rewrite(out, text);
        if (!out || ferror(out) || fclose(out) != 0)
            die("cannot write the IR: %s", strerror(errno));
    }
    unmap_file(text);
    return ir;
}
