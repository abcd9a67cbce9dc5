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

static int leave(const char *path, Str bytes)
{
    FILE *file = fopen(path, "w");
    if (!file || fwrite(bytes.data, 1, bytes.size, file) != bytes.size || fclose(file) != 0)
        die("cannot write %s", path);
    return EXIT_SUCCESS;
}

int run_plan_stage(const Words *arguments)
{
    int file = memory_file();
    for (size_t i = 0; i < arguments->count; i++)
        dprintf(file, "%s%c", arguments->items[i], '\0');
    Str words;
    map_file(file, &words);
    return leave(STAGE_ARGUMENTS_FILE, words);
}

int run_front_stage(const Job *job)
{
    int ir, status = run_front_end(job, &ir);
    if (status != 0)
        return status;
    Str text;
    map_file(ir, &text);
    return leave(STAGE_IR_FILE, text);
}

int run_back_stage(const Job *job)
{
    int ir = open(STAGE_IR_FILE, O_RDONLY | O_CLOEXEC);
    if (ir < 0)
        die("cannot read " STAGE_IR_FILE);
    return run_back_end(job, ir);
}
