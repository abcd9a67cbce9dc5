/* Every pass and preset. */
#include "core/pass/passes.h"

const PassInfo *const pass_registry[] = {
    NULL,
};

const Preset preset_registry[] = {
    {0},
};
