/* One reader serves for the user's files and for the output of `flang -E`, which is in free form
 * whatever it was made from. That output has the right tokens and the line on which each statement
 * begins; their columns, and the lines of continuations, are only in the user's files. */
#include <ctype.h>
#include <fcntl.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>

#include "client/flang/repair/text.h"

enum {
    MAX_INCLUDES = 4096,
    MAX_INCLUDE_DEPTH = 32,
    LABEL_FIELD = 5,
};

typedef struct Line {
    Str text;
    Statement *first; /* that begins on it */
} Line;

typedef struct Reader {
    Source *source;
    Original *original; /* NULL for preprocessed text */
    const TextOrigin *input;
    unsigned includes;
    const char *open_files[MAX_INCLUDE_DEPTH];
    unsigned depth;
    SourcePosition position; /* of the line */

    /* The line that is being joined. */
    VEC(Character) joined;
    const char *sentinel;
    char quote;     /* of a string that is open */
    bool continues; /* the last line ended with & */
} Reader;

static void read_text(Reader *reader, const char *path, const char *text);

void source_start(Source *source, Arena *arena, bool is_fixed_form)
{
    *source = (Source){.arena = arena, .is_fixed_form = is_fixed_form};
    source->edge.prev = source->edge.next = &source->edge;
    source->edge.position = (SourcePosition){"-", 1, 1};
}

/* flang may spell a file's folder otherwise. */
static Str line_key(Arena *arena, Str file, unsigned line)
{
    const char *slash = memrchr(file.data, '/', file.size);
    Str name = slash ? str_between(slash + 1, file.data + file.size) : file;
    return arena_format(arena, "%u:%.*s", line, STR_ARGS(name));
}

static Line *find_line(const Original *original, Str file, unsigned line)
{
    return map_str_get(&original->lines, line_key(original->source.arena, file, line));
}

Str original_line(const Original *original, Str file, unsigned line)
{
    const Line *found = find_line(original, file, line);
    return found ? found->text : (Str){0};
}

/* Whether a macro with this definition may hide something that a repair looks for. */
static bool may_hide_fault(const char *definition)
{
    static const char *const words[] = {"$acc",   "associate", "block",  "collapse", "concurrent",
                                        "entry",  "routine(",  "select", "self",     "tile",
                                        "vector", "worker",    "gang",   "declare"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strcasestr(definition, words[i]))
            return true;
    return false;
}

void define_macro(Original *original, Str macro)
{
    Arena *arena = original->source.arena;
    char *name = (char *)arena_format(arena, "%.*s", STR_ARGS(macro)).data;
    size_t size = strcspn(name, " \t(=");
    for (size_t i = 0; i < size; i++)
        name[i] = (char)tolower((unsigned char)name[i]);
    const char *definition = name + size + (name[size] == '=');
    original->is_unclear |= may_hide_fault(name + strcspn(name, " \t="));
    const char **all = (const char **)map_str_slot(&original->macros, (Str){name, size});
    *all = arena_format(arena, "%s;%s", *all ? *all : "", definition).data;
}

static bool read_if_found(Reader *reader, Str directory, Str name)
{
    const char *path = arena_format(reader->source->arena, "%.*s%s%.*s", STR_ARGS(directory),
                                    directory.size ? "/" : "", STR_ARGS(name))
                           .data;
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    for (unsigned i = 0; i < reader->depth; i++)
        if (strcmp(reader->open_files[i], path) == 0)
            return true;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file >= 0)
        read_text(reader, path, read_file(file));
    return true;
}

/* `name` begins with its quote or its `<`. A file that is not found may be one of flang's own, or
 * stand in a branch that is not taken. */
static void include(Reader *reader, Str name)
{
    const char *end =
        name.size && strchr("\"'<", *name.data)
            ? memchr(name.data + 1, *name.data == '<' ? '>' : *name.data, name.size - 1)
            : NULL;
    if (!end || reader->depth == MAX_INCLUDE_DEPTH || ++reader->includes > MAX_INCLUDES) {
        reader->original->is_unclear = true;
        return;
    }
    name = str_between(name.data + 1, end);
    const char *const neighbours[] = {reader->open_files[reader->depth - 1], reader->input->path};
    for (size_t i = 0; i < COUNT_OF(neighbours) && *name.data != '/'; i++) {
        const char *slash = strrchr(neighbours[i], '/');
        if (slash && read_if_found(reader, str_between(neighbours[i], slash), name))
            return;
    }
    bool found = read_if_found(reader, STR(""), name);
    for (size_t i = 0; !found && i < reader->input->search_path->count; i++)
        found = read_if_found(reader, str_from(reader->input->search_path->items[i]), name);
}

static void end_line(Reader *reader)
{
    Source *source = reader->source;
    Statement *before = source->edge.prev;
    add_line(source, before, reader->sentinel, reader->joined.items, reader->joined.count);
    reader->joined.count = 0;
    reader->quote = '\0';
    Statement *first = before->next;
    for (Statement *statement = first; statement != &source->edge; statement = statement->next)
        classify(source, statement);
    /* flang refuses a sentinel with nothing after it, as a macro may leave one. It is not kept. */
    source->edits += first == &source->edge && reader->sentinel;
    reader->sentinel = NULL;
    if (first == &source->edge || !reader->original)
        return;
    Line *line = find_line(reader->original, str_from(first->position.file), first->position.line);
    line->first = first;
    if (is(first->action, "include") && first->rest->kind == TOKEN_LITERAL)
        include(reader, str_from(first->rest->text));
}

static const char *skip_blanks(const char *at, const char *end)
{
    while (at < end && (*at == ' ' || *at == '\t'))
        at++;
    return at;
}

/* Joins the line's characters from `at` on, up to a comment. */
static void join(Reader *reader, Str line, const char *at)
{
    SourcePosition position = reader->position;
    for (; at < line.data + line.size; at++) {
        if (*at == '!' && !reader->quote && reader->original)
            break;
        if (reader->quote ? *at == reader->quote : *at == '"' || *at == '\'')
            reader->quote = (char)(reader->quote ? '\0' : *at);
        position.column = (unsigned)(at - line.data) + 1;
        VEC_PUSH(reader->source->arena, &reader->joined, (Character){*at, position});
    }
}

static void join_blank(Reader *reader)
{
    VEC_PUSH(reader->source->arena, &reader->joined, (Character){' ', reader->position});
}

/* Takes a comment, and returns where it goes on as a directive or a conditional line, or NULL. Of
 * the user's text only OpenACC's directives and `!dir$` are wanted; the preprocessor leaves no
 * comments. */
static const char *past_sentinel(const Reader *reader, Str comment, const char **sentinel)
{
    const char *word = comment.data + 1;
    size_t size = 0;
    while (size + 1 < comment.size &&
           (isalpha((unsigned char)word[size]) || word[size] == '$' || word[size] == '@'))
        size++;
    if (size >= 4 && strncasecmp(word + 1, "acc", 3) == 0 && !isalpha((unsigned char)*word)) {
        *sentinel = *word == '$' ? "!$acc" : NULL;
        return word + 4;
    }
    if (size == 1 && *word == '$')
        return word + 1;
    if (reader->original && !(size == 4 && strncasecmp(word, "dir$", size) == 0))
        return NULL;
    *sentinel = arena_format(reader->source->arena, "!%.*s", (int)size, word).data;
    return word + size;
}

static void read_free_line(Reader *reader, Str line)
{
    const char *end = line.data + line.size, *at = skip_blanks(line.data, end), *sentinel = NULL;
    if (at == end || (*at == '!' && !(at = past_sentinel(reader, str_between(at, end), &sentinel))))
        return;
    const char *mark = skip_blanks(at, end);
    /* The preprocessor leaves the conditional lines of fixed form with only this mark. */
    if (mark < end && *mark == '&') {
        at = mark + 1;
    } else if (reader->continues) {
        join_blank(reader);
    } else {
        end_line(reader);
        reader->sentinel = sentinel;
    }
    join(reader, line, at);
    uint32_t count = reader->joined.count;
    while (count && strchr(" \t", reader->joined.items[count - 1].value))
        count--;
    reader->continues = count && reader->joined.items[count - 1].value == '&';
    if (reader->continues)
        reader->joined.count = count - 1;
}

static void read_fixed_line(Reader *reader, Str line)
{
    const char *end = line.data + line.size, *label = line.data, *sentinel = NULL;
    const char *first = skip_blanks(line.data, end);
    if (first == end)
        return;
    bool is_comment =
        strchr("cC*dD", *line.data) || (*first == '!' && first != label + LABEL_FIELD);
    if (is_comment && !(label = past_sentinel(reader, str_between(first, end), &sentinel)))
        return;
    /* After a tab, a digit marks a continuation. */
    const char *tab =
        memchr(line.data, '\t', line.size > LABEL_FIELD ? LABEL_FIELD + 1 : line.size);
    const char *mark = sentinel ? label : tab ? tab + 1 : line.data + LABEL_FIELD;
    mark = mark < label ? label : mark < end ? mark : end;
    bool continues =
        mark < end && (tab && !sentinel ? *mark >= '1' && *mark <= '9' : !strchr(" 0\t", *mark));
    const char *text = mark + (mark < end && (continues || !tab));
    size_t length = reader->input->fixed_line_length;
    if (length > LABEL_FIELD && (size_t)(end - text) > length - LABEL_FIELD - 1)
        end = text + length - LABEL_FIELD - 1;
    if (!continues) {
        end_line(reader);
        reader->sentinel = sentinel;
        join(reader, str_between(line.data, mark), label);
    }
    uint32_t count = reader->joined.count;
    bool was_full = count && reader->joined.items[count - 1].position.column == length;
    if (sentinel && !was_full)
        join_blank(reader);
    join(reader, str_between(line.data, end), text);
}

/* A line marker has a number and perhaps a name, in either order. */
static void read_line_marker(Reader *reader, Str marker)
{
    const char *open = memchr(marker.data, '"', marker.size);
    const char *close = memrchr(marker.data, '"', marker.size);
    if (open != close)
        reader->position.file =
            arena_format(reader->source->arena, "%.*s", (int)(close - open - 1), open + 1).data;
    const char *number = open == marker.data ? close + 1 : marker.data;
    reader->position.line = (unsigned)strtoul(number, NULL, 10) - 1;
}

static bool take_word(Str *text, Str word)
{
    if (text->size < word.size || strncasecmp(text->data, word.data, word.size) != 0)
        return false;
    *text = str_trim(str_between(text->data + word.size, text->data + text->size));
    return true;
}

static void read_preprocessor_line(Reader *reader, Str line)
{
    take_word(&line, STR("#"));
    if (take_word(&line, STR("line")) || (line.size && isdigit((unsigned char)*line.data))) {
        read_line_marker(reader, line);
    } else if (reader->original && take_word(&line, STR("include"))) {
        include(reader, line);
    } else if (reader->original && take_word(&line, STR("define"))) {
        define_macro(reader->original, line);
    }
}

static void read_line(Reader *reader, Str line)
{
    Original *original = reader->original;
    if (original) {
        Arena *arena = reader->source->arena;
        *map_str_slot(&original->lines,
                      line_key(arena, str_from(reader->position.file), reader->position.line)) =
            arena_copy(arena, &(Line){line, NULL}, sizeof(Line));
    }
    bool is_fixed = original && reader->source->is_fixed_form;
    Str trimmed = str_trim(line);
    if (str_starts_with(trimmed, STR("#")) &&
        !(is_fixed && trimmed.data == line.data + LABEL_FIELD))
        read_preprocessor_line(reader, trimmed);
    else if (is_fixed)
        read_fixed_line(reader, line);
    else
        read_free_line(reader, line);
}

static void read_text(Reader *reader, const char *path, const char *text)
{
    SourcePosition outside = reader->position;
    reader->position = (SourcePosition){path, 0, 0};
    reader->open_files[reader->depth++] = path;
    for (text = str_after_byte_order_mark(str_from(text)).data; *text;) {
        const char *end = strchrnul(text, '\n');
        unsigned lines = 1;
        /* A macro's definition goes on after a backslash. */
        for (; *skip_blanks(text, end) == '#' && *end && end[end[-1] == '\r' ? -2 : -1] == '\\';
             lines++)
            end = strchrnul(end + 1, '\n');
        reader->position.line += lines;
        read_line(reader, str_between(text, end - (end > text && end[-1] == '\r')));
        text = end + (*end != '\0');
    }
    if (!reader->continues)
        end_line(reader);
    reader->depth--;
    reader->position = outside;
}

void read_original(Original *original, const TextOrigin *input)
{
    original->lines = original->macros = (Map){.arena = original->source.arena};
    Reader reader = {.source = &original->source, .original = original, .input = input};
    read_text(&reader, input->path, input->text);
}

/* Where a macro stood the two differ. They are taken to agree again at two tokens in a row. */
static void take_positions(Statement *statement, Statement *model)
{
    const Token *next = model->head.next;
    statement->position.column = model->position.column;
    FOR_EACH_TOKEN (token, all_tokens(statement)) {
        const Token *same = next;
        while (*same->text &&
               !(is(same, token->text) && (same == next || is(same->next, token->next->text))))
            same = same->next;
        token->follows_blank |= same == next && same->follows_blank && *same->text;
        token->position.line = same->position.line;
        token->position.column = same->position.column;
        next = *same->text ? same->next : next;
    }
}

void read_preprocessed(Source *source, const char *text, const Original *original)
{
    Reader reader = {.source = source};
    read_text(&reader, "-", text);
    Statement *model = NULL;
    FOR_EACH_STATEMENT (statement, source) {
        SourcePosition *position = &statement->position;
        if (!statement->follows_semicolon) {
            const Line *line = find_line(original, str_from(position->file), position->line);
            model = line ? line->first : NULL;
        } else if (model && (model = model->next->follows_semicolon ? model->next : NULL)) {
            position->line = model->position.line;
        }
        take_positions(statement, model ? model : &(Statement){.head.next = &statement->tail});
    }
}
