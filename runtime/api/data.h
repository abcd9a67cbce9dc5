/* What the C and the Fortran forms of the data routines share. */
#pragma once

#include "runtime/offload/directive.h"

/* Each is a directive with one clause. */
typedef enum DataAction {
    ACTION_copyin,
    ACTION_create,
    ACTION_copyout,
    ACTION_copyout_finalize,
    ACTION_delete,
    ACTION_delete_finalize,
    ACTION_update_device,
    ACTION_update_self,
    ACTION_attach,
    ACTION_detach,
    ACTION_detach_finalize,
} DataAction;

void acckiln_act_on_bytes(Site site, DataAction action, void *data, size_t bytes, int async);
void acckiln_act_on_variable(Site site, DataAction action, CFI_cdesc_t *variable, int async);
bool acckiln_has_variable(Site site, CFI_cdesc_t *variable);

void acckiln_check_data(Site site, const void *data, size_t bytes);
