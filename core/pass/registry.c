/* Every pass and preset. */
#include "core/pass/passes.h"

const PassInfo *const pass_registry[] = {
    &acc_erase_declarations,
    &acc_if_clause_lowering,
    &acc_implicit_data,
    &acc_implicit_declare,
    &acc_implicit_routine,
    &acc_legalize_device,
    &acc_legalize_serial,
    &acc_limit_registers,
    &acc_loop_tiling,
    &acc_lower_threads,
    &acc_lower_to_openmp,
    &acc_lower_to_runtime,
    &acc_note_host_file,
    &acc_outline_kernels,
    &acc_repair_flang,
    &acc_resolve_bindings,
    &acc_resolve_device_type,
    &acc_schedule_loops,
    &acc_specialize_for_device,
    &acc_specialize_for_host,
    &acc_specialize_routines,
    &acc_stdpar,
    &convert_openacc_to_scf,
    &convert_scf_to_fir,
    &offload_livein_value_canonicalization,
    &openacc_legalize_data_values,
    NULL,
};

const Preset preset_registry[] = {
    {"host", "Convert orphan OpenACC ops, and keep compute and data constructs",
     "acc-specialize-for-host,convert-scf-to-fir"},
    {"host-fallback",
     "Leave no OpenACC op: the result compiles with flang, or lowers with mlir-opt",
     "acc-specialize-for-host{enable-host-fallback=true},"
     "convert-scf-to-fir,acc-erase-declarations"},
    {"device",
     "Make data clauses and routines explicit, and specialize device code for NVIDIA GPUs",
     DEVICE_PASSES("acc-resolve-device-type{device-type=nvidia},acc-resolve-bindings")},
    {"multicore",
     "Leave no OpenACC op: the result runs its gangs as OpenMP's threads on the host's cores",
     "acc-schedule-loops{target=cores},acc-lower-to-openmp,host-fallback"},
    {"offload",
     "Leave no OpenACC op: the result holds its kernels, and calls the runtime to run them",
     "device,acc-schedule-loops,acc-outline-kernels,acc-lower-threads,acc-legalize-device,"
     "acc-lower-to-runtime,host-fallback"},
    {0},
};
