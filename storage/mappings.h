/* SQLite maps the index of its log into memory, and a process that touches the mapping of a file
 * that has been cut gets SIGBUS. This gives it zeros instead, as a read would. */
#pragma once

/* Call before any connection is opened. Takes over SIGBUS for those mappings alone. */
void mappings_guard(void);

/* How many pages have been lost so. Connections that were open then are not to be trusted. */
unsigned mappings_lost(void);
