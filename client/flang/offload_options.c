#include "client/flang/offload_options.h"

#include <stdlib.h>

#include "client/flang/job.h"
#include "toolchain/target_list.h"

#define ARCH_OPTION "--offload-arch"
#define ARCH_VARIABLE "ACCKILN_OFFLOAD_ARCH"
#define REMARKS_VARIABLE "ACCKILN_REMARKS"

static void check_architectures(const char *list)
{
    char error[TARGET_LIST_MAX_ERROR];
    if (!target_list_parse(&(TargetList){0}, str_from(list), error))
        die(ARCH_OPTION ": %s", error);
}

bool take_offload_options(Words *arguments)
{
    static const char *const remark_options[] = {"-Minfo", "-Minfo=accel", "-Minfo=all", NULL};
    const char *list = NULL;
    size_t kept = 0;
    for (size_t i = 0; i < arguments->count; i++) {
        const char *word = arguments->items[i];
        if (has_prefix(word, ARCH_OPTION "=")) {
            const char *more = word + strlen(ARCH_OPTION "=");
            list = list ? format("%s,%s", list, more) : more;
        } else if (is_one_of(word, remark_options)) {
            setenv(REMARKS_VARIABLE, "1", true);
        } else {
            arguments->items[kept++] = word;
            if (is_forwarder(word) && i + 1 < arguments->count)
                arguments->items[kept++] = arguments->items[++i];
        }
    }
    if (list)
        setenv(ARCH_VARIABLE, list, true);
    list = list ? list : offload_architectures();
    if (list)
        check_architectures(list);
    if (kept == arguments->count)
        return false;
    arguments->items[arguments->count = kept] = NULL;
    return true;
}

const char *offload_architectures(void)
{
    const char *list = getenv(ARCH_VARIABLE);
    return list && *list ? list : NULL;
}

bool wants_remarks(void)
{
    const char *value = getenv(REMARKS_VARIABLE);
    return value && strcmp(value, "1") == 0;
}
