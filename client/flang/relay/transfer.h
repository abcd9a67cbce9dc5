/* One HTTP request and its reply, over a connection that is kept for the next. */
#pragma once

#include "storage/blob.h"

/* Call these while there is one thread. `authorities` is a file of certificates, or NULL. */
bool transfers_start(const char *authorities);
void transfers_end(void);

/* Takes and gives a message. Gives up when `client` has gone. NULL when memory has run out. */
Blob *transfer(Str request, int client);
