/* Finds or starts the acckiln-relay that makes this program's HTTP requests. */
#pragma once

#include "client/flang/relay/message.h"

/* Returns the reply, which is an error if no relay gives one. NULL when memory has run out. */
Blob *relay_exchange(Str request);
