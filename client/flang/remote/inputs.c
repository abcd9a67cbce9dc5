#include "client/flang/remote/inputs.h"

#include <ctype.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "client/flang/include_lines.h"
#include "toolchain/source_job.h"

void inputs_refuse(Inputs *inputs, Fate fate, const char *detail)
{
    if (!inputs->detail) {
        inputs->fate = fate;
        inputs->detail = detail;
    }
}

/* A copy, so that what is uploaded is what was hashed. */
static Blob *read_whole(const char *path, size_t size)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    Blob *blob = file >= 0 ? blob_new(size + 1) : NULL;
    ssize_t got = -1;
    while (blob && (got = read(file, blob->data + blob->size, size + 1 - blob->size)) > 0)
        blob->size += (size_t)got;
    close(file);
    if (got == 0 && blob->size == size)
        return blob;
    blob_release(blob);
    return NULL;
}

/* Returns whether the file exists. flang passes over folders. */
static bool take(Inputs *inputs, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || S_ISDIR(status.st_mode))
        return false;
    for (size_t i = 0; i < inputs->count; i++)
        if (strcmp(without_dots(inputs->files[i].path), without_dots(path)) == 0)
            return true;
    if (inputs->count == SOURCE_MAX_FILES ||
        (inputs->bytes += (size_t)status.st_size + strlen(path) + 32) > SOURCE_MAX_BYTES)
        inputs_refuse(inputs, LOCAL_FILES, "the job has too many files or bytes");
    if (inputs->detail)
        return true;
    bool is_plain = S_ISREG(status.st_mode) && !strchr(path, '\n') && !has_prefix(path, "/proc/") &&
                    !has_prefix(path, "/dev/fd/");
    Blob *contents = is_plain ? read_whole(path, (size_t)status.st_size) : NULL;
    if (!contents) {
        inputs_refuse(inputs, LOCAL_FILES, format("%s is not a plain file that can be read", path));
        return true;
    }
    if (!inputs->files && !(inputs->files = malloc(SOURCE_MAX_FILES * sizeof *inputs->files)))
        die("out of memory");
    Digest digest = digest_of(blob_str(contents));
    inputs->files[inputs->count++] = (JobInput){path, contents, digest_text(&digest), false};
    return true;
}

static bool take_in(Inputs *inputs, Str folder, Str name)
{
    if (str_is(folder, "."))
        return take(inputs, format("%.*s", STR_ARGS(name)));
    return take(inputs, format("%.*s/%.*s", STR_ARGS(folder), STR_ARGS(name)));
}

/* Every file of that name counts, since acckiln-flang looks for directives in all of them. */
static void take_included(Inputs *inputs, const char *includer, Str name)
{
    if (str_starts_with(name, STR("/"))) {
        take(inputs, format("%.*s", STR_ARGS(name)));
        return;
    }
    take_in(inputs, directory_of(includer), name);
    take_in(inputs, directory_of(inputs->source), name);
    take_in(inputs, STR("."), name);
    for (size_t i = 0; i < inputs->folders.count; i++)
        if (take_in(inputs, str_from(inputs->folders.items[i]), name))
            inputs->names_own_folder |= i + 1 == inputs->folders.count;
}

/* Nodes have acckiln's own modules, and only debug information tells where. */
static void take_module(Inputs *inputs, const char *name)
{
    size_t own = inputs->folders.count - 1;
    bool is_found = take(inputs, name);
    for (size_t i = 0; !is_found && i < own + inputs->has_debug_information; i++) {
        is_found = take_in(inputs, str_from(inputs->folders.items[i]), str_from(name));
        inputs->names_own_folder |= is_found && i == own;
    }
}

static Str take_name(Str *text)
{
    size_t size = 0;
    while (size < text->size && (isalnum((unsigned char)text->data[size]) ||
                                 text->data[size] == '_' || text->data[size] == '$'))
        size++;
    Str name = {text->data, size};
    *text = str_trim((Str){text->data + size, text->size - size});
    return name;
}

static void note_module(Words *list, Str module, Str submodule)
{
    char *name =
        format("%.*s%s%.*s.mod", STR_ARGS(module), submodule.size ? "-" : "", STR_ARGS(submodule));
    for (char *at = name; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    if (module.size && !words_contain(list, name))
        words_push(list, name);
}

static void scan_statement(Inputs *inputs, Str text, bool is_module)
{
    consume_word(&text, "!$");
    if (consume_word(&text, "use")) {
        consume_word(&text, ",non_intrinsic");
        consume_word(&text, "::");
        Str name = take_name(&text);
        if (!text.size || !strchr("=(%", *text.data))
            note_module(&inputs->used, name, STR(""));
    } else if (is_module && consume_word(&text, "!need$")) {
        take_name(&text); /* a checksum */
        if (str_is(take_name(&text), "n"))
            note_module(&inputs->used, take_name(&text), STR(""));
    } else if (consume_word(&text, "submodule(")) {
        Str module = take_name(&text),
            parent = consume_word(&text, ":") ? take_name(&text) : STR("");
        note_module(&inputs->used, module, STR(""));
        note_module(&inputs->used, module, parent);
        if (!is_module && consume_word(&text, ")"))
            note_module(&inputs->defined, module, take_name(&text));
    } else if (!is_module && consume_word(&text, "module")) {
        Str name = take_name(&text);
        if (!text.size || strchr("!;", *text.data))
            note_module(&inputs->defined, name, STR(""));
    }
}

bool is_module_file(const char *path)
{
    return strcmp(with_suffix(path, ".mod"), path) == 0;
}

static void scan(Inputs *inputs, const JobInput *file)
{
    Str text = str_after_byte_order_mark(blob_str(file->contents));
    bool is_module = is_module_file(file->path);
    if (!is_module && (str_contains(text, STR("__DATE__")) || str_contains(text, STR("__TIME__")) ||
                       str_contains(text, STR("__TIMESTAMP__"))))
        inputs_refuse(inputs, LOCAL_CLOCK, file->path);
    while (text.size) {
        Str line = str_trim(str_take_until(&text, '\n')), name;
        Inclusion inclusion = is_module ? INCLUDES_NOTHING : read_include_line(line, &name);
        inputs->has_hidden_name |= inclusion == INCLUDES_UNKNOWN;
        if (inclusion == INCLUDES_NAME)
            take_included(inputs, file->path, name);
        do
            scan_statement(inputs, str_take_until(&line, ';'), is_module);
        while (line.size && !is_module);
    }
}

/* Takes what the value of a macro may name. */
static void take_macro_value(Inputs *inputs, const char *includer, Str definition)
{
    for (const char *quotes = "\"\"''<>"; *quotes; quotes += 2) {
        Str rest = definition;
        str_take_until(&rest, quotes[0]);
        Str name = str_take_until(&rest, quotes[1]);
        if (name.size && !str_starts_with(name, STR("/")))
            take_included(inputs, includer, name);
    }
}

static void take_macro_values(Inputs *inputs)
{
    for (size_t i = 0; i < inputs->macros.count; i++)
        take_macro_value(inputs, inputs->source, str_from(inputs->macros.items[i]));
    for (size_t i = 0; i < inputs->scanned; i++) {
        for (Str text = blob_str(inputs->files[i].contents); text.size;) {
            Str line = str_take_until(&text, '\n');
            if (consume_word(&line, "#define"))
                take_macro_value(inputs, inputs->files[i].path, line);
        }
    }
}

/* Modules come after all text, which tells those that the source defines itself. */
void inputs_add(Inputs *inputs, const char *path)
{
    take(inputs, path);
    while (!inputs->detail && inputs->scanned < inputs->count) {
        while (inputs->scanned < inputs->count)
            scan(inputs, &inputs->files[inputs->scanned++]);
        if (inputs->has_hidden_name)
            take_macro_values(inputs);
        if (inputs->scanned < inputs->count)
            continue;
        while (inputs->needs_modules && inputs->modules_sought < inputs->used.count) {
            const char *name = inputs->used.items[inputs->modules_sought++];
            if (!words_contain(&inputs->defined, name))
                take_module(inputs, name);
        }
    }
}

void inputs_free(Inputs *inputs)
{
    for (size_t i = 0; i < inputs->count; i++)
        blob_release(inputs->files[i].contents);
    free(inputs->files);
    words_free(&inputs->folders);
    words_free(&inputs->macros);
    words_free(&inputs->used);
    words_free(&inputs->defined);
}
