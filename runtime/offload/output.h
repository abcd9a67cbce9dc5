/* Passes on what kernels print, when the host has waited for them: see runtime/kernel/output.h. */
#pragma once

#include "runtime/kernel/output.h"
#include "runtime/offload/accelerator.h"

/* Writes a statement. NULL unless some file's device code prints, since it needs flang's runtime.
 */
extern void (*_Atomic acckiln_write_statement)(const OutputLog *log, const OutputRecord *statement);

/* With the accelerator's lock held: gives the module the log, and returns whether it prints. */
bool acckiln_connect_output(Site site, Accelerator *accelerator, DeviceModule *module);

/* These go around a launch from such a module. */
void acckiln_output_may_start(Accelerator *accelerator, const Queue *queue);
void acckiln_output_has_started(Site site, Accelerator *accelerator, const Queue *queue);

/* If anything has been printed, waits for the kernels that may print more, and writes it all. */
void acckiln_flush_output(Site site, Accelerator *accelerator);
