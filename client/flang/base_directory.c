#include "client/flang/base_directory.h"

#include <stdlib.h>
#include <unistd.h>

#include "toolchain/source_flags.h"
#include "toolchain/source_job.h"

typedef struct Base {
    const char *folder;
    const char *name; /* that it gets in results; NULL for ACCKILN_BASE_DIR */
} Base;

static const char *kept(char *path)
{
    const char *copy = path && *path == '/' ? format("%s", path) : NULL;
    free(path);
    return copy;
}

/* Like flang, this takes $PWD if that is right. */
const char *compiler_directory(void)
{
    const char *directory = variable(DIRECTORY_VARIABLE);
    if (!directory && !(directory = kept(get_current_dir_name())))
        directory = kept(getcwd(NULL, 0));
    return directory;
}

/* The next step of a path, past slashes and dots. Empty at the end. */
static Str next_step(const char **path)
{
    for (;;) {
        *path += strspn(*path, "/");
        Str step = {*path, strcspn(*path, "/")};
        *path += step.size;
        if (!str_is(step, "."))
            return step;
    }
}

/* Moves both past the steps that they share. */
static void skip_common(const char **a, const char **b)
{
    for (const char *next_a = *a, *next_b = *b;; *a = next_a, *b = next_b) {
        Str step = next_step(&next_a);
        if (!step.size || !str_equal(step, next_step(&next_b)))
            return;
    }
}

static bool is_below(const char *path, const char *folder)
{
    if (!path || *path != '/')
        return false;
    skip_common(&path, &folder);
    return !next_step(&folder).size;
}

/* NULL if a symbolic link on the way up from `start` leads elsewhere. */
static const char *relative_path(const char *start, const char *path)
{
    if (!start)
        return NULL;
    const char *up = start, *down = path, *way = "";
    skip_common(&up, &down);
    while (next_step(&up).size)
        way = format("%s../", way);
    if (!is_same_file(format("%s/%s", start, way), format("/%.*s", (int)(down - path), path)))
        return NULL;
    way = format("%s%s", way, down + strspn(down, "/"));
    size_t size = strlen(way);
    if (size && way[size - 1] == '/')
        way = format("%.*s", (int)size - 1, way);
    return !*way ? "." : strchr("-@", *way) ? format("./%s", way) : way;
}

/* The working directory by a name that lies below the base, if it has one. */
static const char *directory_for(const Base *base)
{
    const char *logical = compiler_directory();
    return is_below(logical, base->folder) ? logical : kept(getcwd(NULL, 0));
}

/* Returns whether a source is among the paths that it has changed. */
static bool make_relative(Words *arguments, const Base *base, const char *directory,
                          bool *has_changed)
{
    bool has_source = false;
    SourceFlag flag;
    for (size_t i = 0; i < arguments->count; i += flag.size) {
        const char **word = arguments->items + i;
        if (!source_flag_read(word, &flag)) {
            flag.size = is_forwarder(*word) ? 2 : 1;
            continue;
        }
        bool is_path = flag.role == ROLE_FOLDER || flag.role == ROLE_SOURCE;
        const char *path = is_path && is_below(flag.value, base->folder)
                               ? relative_path(directory, flag.value)
                               : NULL;
        if (path)
            word[flag.size - 1] =
                flag.name && flag.size == 1 ? format("%s%s", flag.name, path) : path;
        *has_changed |= path != NULL;
        has_source |= path && flag.role == ROLE_SOURCE;
    }
    return has_source;
}

/* Returns the name that the working directory gets, or NULL if the base does not concern it. */
static const char *apply(Words *arguments, const Base *base, bool *has_changed)
{
    if (*base->folder != '/')
        return NULL;
    const char *directory = directory_for(base);
    if (!make_relative(arguments, base, directory, has_changed) &&
        !is_below(directory, base->folder))
        return NULL;
    const char *way = base->name ? relative_path(base->folder, directory) : NULL;
    if (!way)
        return ".";
    return strcmp(way, ".") == 0 ? base->name : format("%s/%s", base->name, way);
}

static bool read_map(const char *word, Base *base)
{
    if (!has_prefix(word, "-ffile-prefix-map=") && !has_prefix(word, "-fdebug-prefix-map="))
        return false;
    const char *folder = strchr(word, '=') + 1, *name = strchr(folder, '=');
    if (!name)
        die("'%s' must have the form -ffile-prefix-map=OLD=NEW", word);
    *base = (Base){format("%.*s", (int)(name - folder), folder), name[1] ? name + 1 : "."};
    return true;
}

bool apply_base_directory(Words *arguments)
{
    Words maps = {0};
    Base base;
    size_t count = 0;
    for (size_t i = 0; i < arguments->count; i++) {
        if (read_map(arguments->items[i], &base))
            words_push(&maps, arguments->items[i]);
        else
            arguments->items[count++] = arguments->items[i];
    }
    bool has_changed = maps.count;
    if (has_changed)
        arguments->items[arguments->count = count] = NULL;

    /* As with gcc, the last map that fits counts. */
    const char *name = NULL, *folder = variable("ACCKILN_BASE_DIR");
    while (maps.count && read_map(maps.items[--maps.count], &base)) {
        const char *its_name = apply(arguments, &base, &has_changed);
        name = name ? name : its_name;
    }
    words_free(&maps);
    if (folder) {
        const char *its_name = apply(arguments, &(Base){folder, NULL}, &has_changed);
        name = name ? name : its_name;
    }
    if (name)
        setenv(DIRECTORY_VARIABLE, name, true);
    return has_changed;
}
