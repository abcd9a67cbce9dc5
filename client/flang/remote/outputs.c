#include "client/flang/remote/outputs.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "client/flang/remote/inputs.h"
#include "toolchain/source_job.h"

/* A device, a pipe or a link must stay what it is. */
static bool write_file(const char *path, Str bytes)
{
    struct stat status;
    if (strcmp(path, "-") == 0)
        return write_all(dup(STDOUT_FILENO), bytes);
    if (lstat(path, &status) != 0 || S_ISREG(status.st_mode))
        return replace_file(path, bytes);
    return write_all(open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666), bytes);
}

static bool is_module(const Outputs *outputs, const char *path)
{
    size_t size = strlen(outputs->module_folder);
    return has_prefix(path, outputs->module_folder) && path[size] == '/' &&
           !strchr(path + size + 1, '/') && is_module_file(path);
}

/* The object comes last, so a build that is interrupted does not take the rest for done. A module
 * file that has not changed keeps its time, as with flang. */
const char *outputs_write(const Outputs *outputs, Str result)
{
    Str output = {0};
    FOR_EACH_RECORD (file, result, RECORD_FILE) {
        const char *path = format("%.*s", STR_ARGS(file.name));
        bool is_rule = outputs->rule && strcmp(path, outputs->rule) == 0;
        if (strcmp(path, outputs->name_in_job) == 0)
            output = file.value;
        else if (!is_rule && !is_module(outputs, path))
            return format("the result has the unexpected file %s", path);
        else if (!(is_rule ? write_file : update_file)(path, file.value))
            return format("cannot write %s: %s", path, strerror(errno));
    }
    if (!output.data)
        return "the result has no output";
    return write_file(outputs->path, output)
               ? NULL
               : format("cannot write %s: %s", outputs->path, strerror(errno));
}
