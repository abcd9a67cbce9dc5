#include "client/flang/remote/verdict.h"

#include <stdio.h>

#include "api/tool_headers.h"
#include "client/flang/remote/own_tools.h"
#include "toolchain/json_fields.h"

bool print_diagnostics(const cJSON *list, bool wants_remarks)
{
    bool printed = false, is_wanted = true;
    for (const cJSON *item = list ? list->child : NULL; item; item = item->next) {
        const char *severity = json_text_field(item, "severity");
        if (strcmp(severity, "note") != 0)
            is_wanted = wants_remarks || strcmp(severity, "remark") != 0;
        if (!is_wanted)
            continue;
        fprintf(stderr, "%s:%u:%u: %s: %s\n", json_text_field(item, "file"),
                json_number_field(item, "line"), json_number_field(item, "column"),
                *severity ? severity : "error", json_text_field(item, "message"));
        printed = true;
    }
    return printed;
}

static bool names_a_gpu(char **parameters)
{
    for (; *parameters; parameters++)
        if (has_prefix(*parameters, "arch="))
            return strstr(*parameters, "sm_") || strstr(*parameters, "compute_");
    return false;
}

bool can_build_here(char **parameters)
{
    return !names_a_gpu(parameters) || *own_ptxas_release();
}

/* A machine that cannot build the images has none of its own for them to differ from. */
const char *other_tools(const Connection *connection, const char *own_flang)
{
    const char *flang = reply_header(connection, FLANG_RELEASE_HEADER);
    if (!flang || !can_build_here(connection->parameters))
        return NULL;
    if (strcmp(flang, own_flang) != 0)
        return format("it builds device code with flang %s, not %s", flang, own_flang);
    const char *own_ptxas = names_a_gpu(connection->parameters) ? own_ptxas_release() : NULL;
    const char *ptxas = reply_header(connection, PTXAS_RELEASE_HEADER);
    if (own_ptxas && (!ptxas || strcmp(ptxas, own_ptxas) != 0))
        return format(
            "it builds device code with ptxas %s, not %s; ACCKILN_PTXAS=none accepts that",
            ptxas ? ptxas : "unknown", own_ptxas);
    return NULL;
}
