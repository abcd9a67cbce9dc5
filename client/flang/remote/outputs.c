#include "client/flang/remote/outputs.h"

#include <errno.h>

#include "client/flang/remote/inputs.h"
#include "toolchain/source_job.h"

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
        else if (!(is_rule ? write_output : update_file)(path, file.value))
            return format("cannot write %s: %s", path, strerror(errno));
    }
    if (!output.data)
        return "the result has no output";
    return write_output(outputs->path, output)
               ? NULL
               : format("cannot write %s: %s", outputs->path, strerror(errno));
}
