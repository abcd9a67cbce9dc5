/* How a module holds its device code, and how far along the device path it has come. */
#pragma once

#include "core/ir/op.h"

/* The name of the module, directly in the host's, that holds kernels and routines. */
#define KERNEL_MODULE_NAME STR("acckiln_kernels")
/* On the host's module: the name of the last pass that needed others before it. */
#define ACCKILN_STAGE STR("acckiln.stage")
/* On the host's module: the most registers that a thread of a kernel may have. */
#define ACCKILN_MAX_REGISTERS STR("acckiln.max_registers")
/* On a data clause that acts where its entry and exit ops stand, and not at its constructs. */
#define ACCKILN_LASTING STR("acckiln.lasting")
/* On the host's module: it has been scheduled for the cores, and is of no use to a GPU. */
#define ACCKILN_FOR_CORES STR("acckiln.for_cores")
/* The runtime's variable, which acc-lower-to-openmp declares in each module. */
#define LEAST_WORK STR("acckiln_least_work")
/* On a kernel: see core/device/kernel.h. */
#define ACCKILN_GRID STR("acckiln.grid")

enum {
    GANG_DIMENSIONS = 3
};

/* NULL if the module has not been outlined. */
Op *kernel_module_of(Context *context, Op *host);
bool is_kernel_module(const Op *op);

/* Whether the module has been through acc-lower-to-openmp. */
bool uses_cores(Context *context, Op *module);

static inline bool is_kernel(const Op *op)
{
    return op_is(op, OP_FUNC_FUNC) && op_region(op, 0)->first && dict_get(op->extra, ACCKILN_GRID);
}

/* The value of ACCKILN_STAGE, which may be any text; or nothing. */
Str module_stage(const Op *module);

/* On the acc.data that stands for a construct of several launches. Its end waits for them all. */
#define ACCKILN_SERIES STR("acckiln.series")

/* The functions of the device library that find a thread's and a gang's part of a workspace. */
#define THREAD_COPY STR("acckiln_thread_copy")
#define GANG_COPY STR("acckiln_gang_copy")
/* The one that chooses between that part and other memory, if the part may be too small. */
#define FITTING_COPY STR("acckiln_fitting_copy")
