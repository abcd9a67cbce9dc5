/* Finds or starts the acckiln-relay that makes this program's HTTP requests. */
#pragma once

#include "client/flang/relay/message.h"

/* Returns the reply. Ends the program if no relay gives one. */
Blob *relay_exchange(Str request);
