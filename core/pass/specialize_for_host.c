/* Turns OpenACC into code for one host thread: what is in no compute construct, or all of it. */
#include "core/dialect/acc/acc.h"
#include "core/pass/lower/lower.h"
#include "core/pass/passes.h"

enum {
    OPTION_FALLBACK
};

static bool run(Pass *pass, Op *function)
{
    if (pass->options[OPTION_FALLBACK])
        return acc_rewrite_inside(pass, function, REWRITE_FALLBACK);
    return dict_get(function->extra, ACC_SPECIALIZED_ROUTINE) ||
           acc_rewrite_inside(pass, function, REWRITE_FOR_HOST);
}

const PassInfo acc_specialize_for_host = {
    .name = "acc-specialize-for-host",
    .summary = "Convert the OpenACC ops outside compute constructs for the host",
    .scope = PASS_ON_FUNCTION,
    .run = run,
    .needs = PASS_REPAIR_FLANG,
    .needs_with_option = "acc-note-host-file",
    .options = {{"enable-host-fallback",
                 "Convert all OpenACC ops, compute and data constructs included", pass_flag_choices,
                 false}},
};
