/* The passes. Each has a file of its own. */
#pragma once

#include "core/pass/pass.h"
extern const PassInfo acc_erase_declarations;
extern const PassInfo acc_if_clause_lowering;
extern const PassInfo acc_implicit_data;
extern const PassInfo acc_implicit_declare;
extern const PassInfo acc_implicit_routine;
extern const PassInfo acc_legalize_device;
extern const PassInfo acc_legalize_serial;
extern const PassInfo acc_limit_registers;
extern const PassInfo acc_loop_tiling;
extern const PassInfo acc_lower_threads;
extern const PassInfo acc_lower_to_openmp;
extern const PassInfo acc_lower_to_runtime;
extern const PassInfo acc_note_host_file;
extern const PassInfo acc_outline_kernels;
extern const PassInfo acc_repair_flang;
extern const PassInfo acc_resolve_bindings;
extern const PassInfo acc_resolve_device_type;
extern const PassInfo acc_schedule_loops;
extern const PassInfo acc_specialize_for_device;
extern const PassInfo acc_specialize_for_host;
extern const PassInfo acc_specialize_routines;
extern const PassInfo acc_stdpar;
extern const PassInfo convert_openacc_to_scf;
extern const PassInfo convert_scf_to_fir;
extern const PassInfo offload_livein_value_canonicalization;
extern const PassInfo openacc_legalize_data_values;
