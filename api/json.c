#include "api/json.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistr.h>

enum {
    MAX_FIELDS = 64,
    REPLACEMENT_CHARACTER = 0xfffd,
    REPLACEMENT_SIZE = 3,
};

#define EACH_BYTE(value) (UINT64_MAX / 0xff * (value))

static uint64_t word_at(const char *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/* NULL if there is none. IR is nearly all ASCII, over which the library goes a byte at a time. */
static const char *find_bad_utf8(Str text)
{
    size_t ascii = 0;
    while (text.size - ascii >= sizeof(uint64_t) && !(word_at(text.data + ascii) & EACH_BYTE(0x80)))
        ascii += sizeof(uint64_t);
    return (const char *)u8_check((const uint8_t *)text.data + ascii, text.size - ascii);
}

bool is_valid_utf8(Str text)
{
    return !find_bad_utf8(text);
}

/* cJSON ends a string, in silence, at an escaped NUL or a malformed \u. */
static const char *check_escape(const char *escape)
{
    if (escape[1] != 'u')
        return NULL;
    for (size_t i = 2; i < 6; i++)
        if (!isxdigit((unsigned char)escape[i]))
            return "\\u needs four hexadecimal digits";
    return strncmp(escape + 2, "0000", 4) == 0 ? "a string may not hold \\u0000" : NULL;
}

/* Leaves `*at` on the closing quote, the end of the text, or the fault that it returns. */
static const char *check_string(const char **at)
{
    for (++*at; *(*at += strcspn(*at, "\"\\")) == '\\'; *at += (*at)[1] ? 2 : 1) {
        const char *fault = check_escape(*at);
        if (fault)
            return fault;
    }
    return NULL;
}

/* Also bounds the number of values, each of which costs cJSON many times its text in memory. */
static const char *check_shape(const char **at)
{
    for (size_t objects = 0, commas = 0; *(*at += strcspn(*at, "\"[{,")); ++*at) {
        if (**at == '[' || (**at == '{' && objects++))
            return "expected one object of strings and booleans";
        if (**at == ',' && ++commas == MAX_FIELDS)
            return "too many fields";
        const char *fault = **at == '"' ? check_string(at) : NULL;
        if (fault || !**at)
            return fault;
    }
    return NULL;
}

static const char *check_text(Str text, const char **at)
{
    *at = memchr(text.data, '\0', text.size);
    if (!*at)
        *at = find_bad_utf8(text);
    if (*at)
        return "expected UTF-8 text";
    *at = text.data;
    return check_shape(at);
}

cJSON *json_parse_flat_object(Str text, char error[static JSON_MAX_ERROR])
{
    const char *at = NULL;
    const char *fault = check_text(text, &at);
    if (!fault) {
        cJSON *value = cJSON_ParseWithLengthOpts(text.data, text.size + 1, &at, true);
        if (cJSON_IsObject(value))
            return value;
        fault = value ? "expected an object" : "bad syntax";
        at = value ? text.data : at;
        cJSON_Delete(value);
    }
    if (at == text.data + text.size)
        snprintf(error, JSON_MAX_ERROR, "the text %s", text.size ? "ends too soon" : "is empty");
    else
        snprintf(error, JSON_MAX_ERROR, "%s at byte %td, near '%.20s'", fault, at - text.data + 1,
                 at);
    return NULL;
}

void json_add_text(cJSON *object, const char *name, Str text)
{
    uint8_t *clean = malloc(text.size * REPLACEMENT_SIZE + 1);
    if (!clean)
        return;
    size_t size = 0;
    for (size_t i = 0; i < text.size;) {
        ucs4_t character = 0;
        i += (size_t)u8_mbtouc(&character, (const uint8_t *)text.data + i, text.size - i);
        size += (size_t)u8_uctomb(clean + size, character ? character : REPLACEMENT_CHARACTER, 4);
    }
    clean[size] = '\0';
    cJSON_AddStringToObject(object, name, (const char *)clean);
    free(clean);
}

static bool has_byte_below(uint64_t word, uint8_t limit)
{
    return (word - EACH_BYTE(limit)) & ~word & EACH_BYTE(0x80);
}

static const char *find_special(const char *at, const char *end)
{
    for (; end - at >= (ptrdiff_t)sizeof(uint64_t); at += sizeof(uint64_t)) {
        uint64_t word = word_at(at);
        if (has_byte_below(word, ' ') || has_byte_below(word ^ EACH_BYTE('"'), 1) ||
            has_byte_below(word ^ EACH_BYTE('\\'), 1))
            break;
    }
    while (at < end && (unsigned char)*at >= ' ' && *at != '"' && *at != '\\')
        at++;
    return at;
}

static bool append_escape(Blob *json, char special)
{
    char escape[sizeof "\\u0000"] = {'\\', (char)(special == '\n' ? 'n' : special)};
    if (escape[1] >= ' ')
        return blob_append(json, (Str){escape, 2});
    snprintf(escape, sizeof escape, "\\u%04x", (unsigned char)special);
    return blob_append(json, str_from(escape));
}

/* cJSON would take two passes, a byte at a time, and most of the time of a hit. */
bool json_append_string(Blob *json, Str text)
{
    bool fits = blob_append(json, STR("\""));
    for (const char *at = text.data, *end = at + text.size; fits && at < end;) {
        const char *special = find_special(at, end);
        fits = blob_append(json, str_between(at, special)) &&
               (special == end || append_escape(json, *special));
        at = special + (special < end);
    }
    return fits && blob_append(json, STR("\""));
}

void json_append_text(cJSON *array, Str text)
{
    cJSON *holder = cJSON_CreateObject();
    json_add_text(holder, "", text);
    cJSON *item = cJSON_DetachItemFromArray(holder, 0);
    if (!cJSON_AddItemToArray(array, item))
        cJSON_Delete(item);
    cJSON_Delete(holder);
}

void json_append_once(cJSON *array, const char *text)
{
    for (const cJSON *item = array ? array->child : NULL; item; item = item->next)
        if (strcmp(item->valuestring, text) == 0)
            return;
    cJSON_AddItemToArray(array, cJSON_CreateString(text));
}

cJSON *json_append_object(cJSON *array)
{
    cJSON *object = array ? cJSON_CreateObject() : NULL;
    cJSON_AddItemToArray(array, object);
    return object;
}

void json_append_diagnostic(cJSON *array, const Diagnostic *diagnostic)
{
    cJSON *object = json_append_object(array);
    cJSON_AddStringToObject(object, "severity", severity_name(diagnostic->severity));
    json_add_text(object, "file", diagnostic->file);
    cJSON_AddNumberToObject(object, "line", diagnostic->line);
    cJSON_AddNumberToObject(object, "column", diagnostic->column);
    json_add_text(object, "message", diagnostic->message);
    json_add_text(object, "source_line", diagnostic->source_line);
    cJSON_AddNumberToObject(object, "source_column", diagnostic->source_column);
}

Blob *json_finish(cJSON *value)
{
    Blob *text = blob_adopt(cJSON_PrintUnformatted(value));
    cJSON_Delete(value);
    if (text && blob_append(text, STR("\n")))
        return text;
    blob_release(text);
    return NULL;
}
