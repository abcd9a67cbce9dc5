#include "client/flang/remote/absent.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "client/flang/remote/own_tools.h"
#include "toolchain/json_fields.h"
#include "toolchain/source_job.h"

#define MODULE_OPENING BYTE_ORDER_MARK "!mod$"

static void add_if_here(Words *paths, Str path)
{
    const char *name = format("%.*s", STR_ARGS(path));
    struct stat status;
    if (stat(name, &status) == 0 && !S_ISDIR(status.st_mode))
        words_push(paths, name);
}

static Words existing_paths(const Connection *connection)
{
    Words paths = {0};
    if (connection->status == 200) {
        FOR_EACH_RECORD (absent, connection->body, RECORD_ABSENT)
            add_if_here(&paths, absent.name);
    } else if (connection->status == 422) {
        cJSON *problem = parse_reply(connection);
        const cJSON *list = json_field(problem, "absent");
        for (const cJSON *path = list ? list->child : NULL; path; path = path->next)
            if (cJSON_IsString(path))
                add_if_here(&paths, str_from(path->valuestring));
        cJSON_Delete(problem);
    }
    return paths;
}

static bool is_searched(const Inputs *inputs, const char *folder)
{
    for (size_t i = 0; i < inputs->folders.count; i++)
        if (is_same_file(folder, inputs->folders.items[i]))
            return true;
    return is_same_file(folder, ".") || is_same_file(folder, ACCKILN_FLANG_INCLUDE);
}

static bool is_searched_module(const Inputs *inputs, const char *path)
{
    if (!is_module_file(path) ||
        !is_searched(inputs, format("%.*s/", STR_ARGS(directory_of(path)))))
        return false;
    char opening[sizeof MODULE_OPENING] = "";
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    bool has_opening = pread(file, opening, sizeof opening - 1, 0) > 0;
    close(file);
    return has_opening && strcmp(opening, MODULE_OPENING) == 0;
}

bool add_absent_files(Inputs *inputs, const Connection *connection, const Words *arguments)
{
    Words paths = existing_paths(connection);
    size_t before = inputs->count;
    const char *rules = NULL;
    for (size_t i = 0; i < paths.count; i++) {
        const char *path = paths.items[i];
        if (is_searched_module(inputs, path) ||
            strstr(rules ? rules : (rules = own_include_rules(arguments)),
                   format("\n%s:\n", make_quoted(without_dots(path)))))
            inputs_add(inputs, path);
    }
    bool has_any = paths.count;
    if (has_any && inputs->count == before)
        inputs_refuse(inputs, LOCAL_REFUSED,
                      format("it asks for %s, which the source does not read", paths.items[0]));
    words_free(&paths);
    return has_any;
}
