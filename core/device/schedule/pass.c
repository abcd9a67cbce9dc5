/* The first step of the device path, as a pass. The scheduler needs each variable to have its
 * clause, and the `device` preset changes nothing where that is so already. */
#include "core/device/schedule/schedule.h"
#include "core/pass/passes.h"

static bool run(Pass *pass, Op *module)
{
    Pipeline preset = {0};
    char error[PIPELINE_MAX_ERROR];
    return pipeline_append(&preset, STR("device"), error) &&
           pipeline_run(&preset, pass->context, pass->scratch, module) &&
           device_schedule(pass, module);
}

const PassInfo acc_schedule_loops = {
    .name = "acc-schedule-loops",
    .summary = "After the device preset, decide which loops run in parallel, and on which levels",
    .scope = PASS_ON_MODULE,
    .run = run,
};
