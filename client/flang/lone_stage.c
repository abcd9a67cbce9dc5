#include "client/flang/lone_stage.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "client/flang/back_end.h"
#include "client/flang/front_end.h"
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

/* Closes the file. */
static int leave(const char *path, int file)
{
    Str bytes;
    if (!map_file(file, &bytes) || !replace_file(path, bytes))
        die("cannot write %s", path);
    unmap_file(bytes);
    close(file);
    return EXIT_SUCCESS;
}

int run_plan_stage(const Words *arguments)
{
    int file = memory_file();
    for (size_t i = 0; i < arguments->count; i++)
        dprintf(file, "%s%c", arguments->items[i], '\0');
    return leave(STAGE_ARGUMENTS_FILE, file);
}

int run_front_stage(const Job *job)
{
    int ir, status = run_front_end(job, &ir);
    return status == 0 ? leave(STAGE_IR_FILE, ir) : status;
}

int run_back_stage(const Job *job)
{
    Str ir;
    if (!map_file(open(STAGE_IR_FILE, O_RDONLY | O_CLOEXEC), &ir))
        die("cannot read " STAGE_IR_FILE);
    BackEnd back = back_end_start(job);
    back_end_give_module(&back, ir);
    return back_end_finish(&back);
}
