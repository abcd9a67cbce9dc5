/* The paths that flang has tried in vain on the service. They are the service's word, which is not
 * enough to upload a file: this machine must agree that the compilation can read it. */
#pragma once

#include "client/flang/remote/connection.h"
#include "client/flang/remote/inputs.h"

/* Returns whether the last reply names any that exist here, which makes it worthless. Then either
 * the inputs have grown, or they have a `detail`. `arguments` are those of flang's driver. */
bool add_absent_files(Inputs *inputs, const Connection *connection, const Words *arguments);
