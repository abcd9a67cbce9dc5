#include "client/flang/lone_stage.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "client/flang/front_end.h"
#include "client/flang/stages.h"
#include "core/base/build_identity.h"
#include "toolchain/source_job.h"

bool is_in_source_job(void)
{
    const char *build = getenv(STAGE_BUILD_VARIABLE);
    if (build && strcmp(build, build_identity) != 0)
        die("cannot work for a server of another build; restart it after an upgrade");
    return build;
}

bool is_lone_stage(const char *stage)
{
    const char *asked = getenv(STAGE_VARIABLE);
    return is_in_source_job() && asked && strcmp(asked, stage) == 0;
}

static void leave(const char *path, const Str *parts, size_t count)
{
    FILE *file = fopen(path, "w");
    for (size_t i = 0; file && i < count; i++)
        fwrite(parts[i].data, 1, parts[i].size, file);
    if (!file || ferror(file) || fclose(file) != 0)
        die("cannot write %s", path);
}

int run_front_stage(const Job *job, const Words *arguments)
{
    int ir, status = run_front_end(job, &ir);
    if (status != 0)
        return status;
    Str text, *words = calloc(arguments->count, sizeof *words);
    if (!words)
        die("out of memory");
    map_file(ir, &text);
    leave(STAGE_IR_FILE, &text, 1);
    for (size_t i = 0; i < arguments->count; i++)
        words[i] = (Str){arguments->items[i], strlen(arguments->items[i]) + 1};
    leave(STAGE_ARGUMENTS_FILE, words, arguments->count);
    free(words);
    return EXIT_SUCCESS;
}

int run_back_stage(const Job *job)
{
    int ir = open(STAGE_IR_FILE, O_RDONLY | O_CLOEXEC);
    if (ir < 0)
        die("cannot read " STAGE_IR_FILE);
    return run_back_end(job, ir);
}
