#include "toolchain/target_list.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

enum {
    MAX_QUOTED = 40
};

static int compare_names(const void *a, const void *b)
{
    return strverscmp(a, b);
}

/* Returns false if the name is new and the list already has `most` of them. */
static bool add(TargetList *list, Str name, size_t most)
{
    for (size_t i = 0; i < list->count; i++)
        if (str_is(name, list->names[i]))
            return true;
    if (list->count == most)
        return false;
    memcpy(list->names[list->count++], name.data, name.size);
    qsort(list->names, list->count, sizeof list->names[0], compare_names);
    return true;
}

/* For sm90, SM_90, cc90, 9.0 and the like, names what was meant. */
static bool refuse_name(Str name, char error[static TARGET_LIST_MAX_ERROR])
{
    char meant[TOOLCHAIN_MAX_NAME] = "sm_";
    for (size_t i = 0, size = strlen(meant); i < name.size && size + 1 < sizeof meant; i++)
        if (name.data[i] >= '0' && name.data[i] <= '9')
            meant[size++] = name.data[i];
    Target target;
    name.size = MIN(name.size, MAX_QUOTED);
    if (target_parse(str_from(meant), &target))
        snprintf(error, TARGET_LIST_MAX_ERROR, "unknown architecture '%.*s'; did you mean '%s'?",
                 STR_ARGS(name), meant);
    else
        snprintf(error, TARGET_LIST_MAX_ERROR,
                 "unknown architecture '%.*s'; name one such as 'sm_90', or 'emu'", STR_ARGS(name));
    return false;
}

bool target_list_parse(TargetList *list, Str text, char error[static TARGET_LIST_MAX_ERROR])
{
    for (const char *at = text.data, *end = at + text.size;;) {
        const char *comma = memchr(at, ',', (size_t)(end - at));
        Str name = str_trim(str_between(at, comma ? comma : end));
        Target target;
        if (!target_parse(name, &target))
            return refuse_name(name, error);
        if (!add(list, name, BUILD_MAX_TARGETS - 1)) {
            snprintf(error, TARGET_LIST_MAX_ERROR, "at most %d architectures can be built at once",
                     BUILD_MAX_TARGETS - 1);
            return false;
        }
        if (!comma)
            return true;
        at = comma + 1;
    }
}

void target_list_add_ptx(TargetList *list)
{
    unsigned newest = 0;
    for (size_t i = 0; i < list->count; i++) {
        Target target;
        target_parse(str_from(list->names[i]), &target);
        newest = MAX(newest, target.capability);
    }
    char name[sizeof "compute_4294967295"];
    snprintf(name, sizeof name, "compute_%u", newest);
    if (newest)
        add(list, str_from(name), BUILD_MAX_TARGETS);
}

void target_list_names(const TargetList *list, Str names[static BUILD_MAX_TARGETS])
{
    for (size_t i = 0; i < list->count; i++)
        names[i] = str_from(list->names[i]);
}
