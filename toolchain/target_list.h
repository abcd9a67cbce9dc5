/* From the architectures that a user names to the targets that are built. */
#pragma once

#include "toolchain/target.h"

enum {
    TARGET_LIST_MAX_ERROR = 256
};

/* Starts as zeros. Sorted and without repeats, so that equal lists have equal bytes. */
typedef struct TargetList {
    char names[BUILD_MAX_TARGETS][TOOLCHAIN_MAX_NAME];
    size_t count;
} TargetList;

/* Adds names divided by commas. Leaves room for `target_list_add_ptx`. */
bool target_list_parse(TargetList *list, Str text, char error[static TARGET_LIST_MAX_ERROR]);

/* Adds the PTX of the newest GPU in the list, if it has one, which serves all later GPUs. */
void target_list_add_ptx(TargetList *list);

/* Fills `names` for a BuildRequest. */
void target_list_names(const TargetList *list, Str names[static BUILD_MAX_TARGETS]);

/* For keys. */
static inline Str target_list_bytes(const TargetList *list)
{
    return (Str){list->names[0], list->count * sizeof list->names[0]};
}
