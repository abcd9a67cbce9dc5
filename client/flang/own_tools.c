#include "client/flang/own_tools.h"

#include <stdio.h>

#include "client/flang/support.h"
#include "toolchain/locate.h"
#include "toolchain/process.h"

enum {
    PTXAS_TIMEOUT_MS = 60000
};

/* Empty if the text lacks the label. */
static Str after(Str text, Str label)
{
    const char *start = memmem(text.data, text.size, label.data, label.size);
    return start ? str_between(start + label.size, text.data + text.size) : STR("");
}

static Str first_word(Str text)
{
    size_t size = 0;
    while (size < text.size && !strchr(" \"\n", text.data[size]))
        size++;
    return (Str){text.data, size};
}

static void *run_ptxas(void *user)
{
    OwnPtxas *ptxas = user;
    Locations tools;
    locate_parts(&(ToolchainOptions){.support = ""}, &tools);
    if (!*tools.paths[PART_PTXAS] || !*tools.paths[PART_LIBDEVICE])
        return NULL;
    Deadline deadline;
    Invocation invocation = {
        .name = part_names[PART_PTXAS],
        .arguments = (const char *[]){tools.paths[PART_PTXAS], "--version", NULL},
        .environment = (const char *[]){NULL},
        .deadline = &deadline,
    };
    BuildResult result = {0};
    Finished finished;
    if (deadline_start(&deadline, PTXAS_TIMEOUT_MS, -1, &result) &&
        process_complete(&invocation, &finished, &result)) {
        Str release = first_word(after(blob_str(finished.output), STR(", V")));
        snprintf(ptxas->release, sizeof ptxas->release, "%.*s", STR_ARGS(release));
        finished_release(&finished);
    }
    deadline_end(&deadline);
    return NULL;
}

void own_ptxas_ask(OwnPtxas *ptxas)
{
    ptxas->is_wanted = true;
    ptxas->has_thread = pthread_create(&ptxas->thread, NULL, run_ptxas, ptxas) == 0;
    if (!ptxas->has_thread)
        run_ptxas(ptxas);
}

void own_ptxas_await(OwnPtxas *ptxas)
{
    if (ptxas->has_thread)
        pthread_join(ptxas->thread, NULL);
    ptxas->has_thread = false;
}

const char *own_flang_release(Str ir)
{
    Str release = first_word(after(after(ir, STR("llvm.ident = \"")), STR("flang version ")));
    return format("%.*s", STR_ARGS(release));
}
