/* Notes the limit on the module, from which acc-outline-kernels gives it to each kernel. */
#include "core/dialect/acckiln/acckiln.h"
#include "core/pass/passes.h"

static bool run(Pass *pass, Op *module)
{
    Context *context = pass->context;
    int32_t count = pass->options[0];
    module->extra = dict_set(context, module->extra, ACCKILN_MAX_REGISTERS,
                             count ? attr_integer(context, context->types[TYPE_I32], count) : NULL);
    return true;
}

const PassInfo acc_limit_registers = {
    .name = "acc-limit-registers",
    .summary = "Limit the registers of each thread in the kernels that are made later",
    .scope = PASS_ON_MODULE,
    .run = run,
    .options = {{"count", "The most registers; 0 for no limit", NULL, 0}},
};
