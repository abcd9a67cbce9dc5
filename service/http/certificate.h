/* The server's TLS certificate, which can change while connections are open. There is one for the
 * process, since GnuTLS passes no pointer of ours when it asks for it. */
#pragma once

#include <gnutls/abstract.h>
#include <stdbool.h>
#include <time.h>

/* New connections get what the two PEM files hold now. If they are not sound, this logs why and
 * changes nothing. One thread calls it. */
bool certificate_load(const char *chain_path, const char *key_path);

/* These need one to have been loaded. The time is the first at which a link of the chain expires.
 */
gnutls_certificate_retrieve_function2 certificate_retrieve;
time_t certificate_expiry(void);

/* Call when no connection is left. */
void certificate_release(void);
