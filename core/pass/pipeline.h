/* Which passes exist, and the lists of them that users ask for. Nothing here touches IR, so the
 * server can check and normalize a pipeline before it starts a worker. */
#pragma once

#include <stdint.h>

#include "core/base/str.h"

enum {
    PASS_MAX_OPTIONS = 4,
    PIPELINE_MAX_STEPS = 128,
    PIPELINE_MAX_TEXT = 16384, /* holds the normal form of any pipeline */
    PIPELINE_MAX_ERROR = 256,
};

#define PASS_LEGALIZE_DEVICE "acc-legalize-device"
#define PASS_LOWER_TO_OPENMP "acc-lower-to-openmp"
#define PASS_LOWER_TO_RUNTIME "acc-lower-to-runtime"
#define PASS_REPAIR_FLANG "acc-repair-flang"

/* The `device` preset, with the passes that resolve what depends on the type of device. */
#define DEVICE_PASSES(resolving)                                                                   \
    PASS_REPAIR_FLANG "," resolving ",acc-implicit-routine,acc-specialize-routines,"               \
                      "acc-implicit-declare,acc-implicit-data,openacc-legalize-data-values,"       \
                      "acc-specialize-for-device"

typedef struct PassOption {
    const char *name;
    const char *summary;
    /* The words that stand for 0, 1, ..., ended by NULL. Without them the value is a number. */
    const char *const *choices;
    int32_t default_value;
} PassOption;

/* The choices of an option that is on or off. */
extern const char *const pass_flag_choices[];

typedef enum PassScope {
    PASS_ON_MODULE,
    PASS_ON_FUNCTION,
} PassScope;

struct Op;
struct Pass;

typedef struct PassInfo {
    const char *name;
    const char *summary;
    PassScope scope;
    bool (*run)(struct Pass *pass, struct Op *root); /* false after it has reported an error */
    PassOption options[PASS_MAX_OPTIONS];            /* those in use come first and have a name */
    const char *needs; /* the passes or the preset that must come before it, or NULL */
    const char
        *needs_with_option; /* if set, what it needs instead when its first option is not 0 */
    /* A module records the last stage that it has had, and then gets neither that nor what it
     * needed again. */
    bool is_stage;
} PassInfo;

typedef struct Preset {
    const char *name;
    const char *summary;
    const char *passes;
} Preset;

extern const PassInfo *const pass_registry[]; /* ended by NULL */
extern const Preset preset_registry[];        /* ended by one with no name */

typedef struct PipelineStep {
    const PassInfo *pass;
    int32_t options[PASS_MAX_OPTIONS];
} PipelineStep;

typedef struct Pipeline {
    size_t count;
    PipelineStep steps[PIPELINE_MAX_STEPS];
} Pipeline;

/* Appends the passes that `text` names: presets, passes with `{option=value ...}`, and MLIR's
 * `builtin.module(func.func(...))` nesting, separated by commas. Empty text names none. What a
 * pass needs is put before it, unless it is there. */
bool pipeline_append(Pipeline *pipeline, Str text, char error[static PIPELINE_MAX_ERROR]);

/* How many steps there are up to and with the first of this pass; 0 if there is none. */
size_t pipeline_find(const Pipeline *pipeline, const char *pass);

/* Whether its result is complete only with the images of its device code: see EMIT_OFFLOAD. */
static inline bool pipeline_embeds_images(const Pipeline *pipeline)
{
    return pipeline_find(pipeline, PASS_LOWER_TO_RUNTIME);
}

/* Writes the one spelling that all equal pipelines share. `pipeline_append` reads it back. */
Str pipeline_normal_form(const Pipeline *pipeline, char text[static PIPELINE_MAX_TEXT]);
