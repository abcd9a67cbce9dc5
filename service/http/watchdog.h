/* What libmicrohttpd does not do for its connections:
 * - It times only idleness, which a byte a second outlasts. The watchdog cuts at a deadline.
 * - It closes a refused upload at once, so that the reset can destroy the reply. The watchdog reads
 *   on for a while.
 * - At its limit it lets new clients hang. The watchdog cuts connections to make room.
 * - It does not notice that the client of a suspended connection has gone. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "service/client.h"
#include "service/clock.h"

typedef struct Watchdog Watchdog;
typedef struct Watch Watch;

/* What to do for a connection while the library leaves it alone. */
typedef struct Vigil {
    void (*on_leave)(void *user); /* called until the vigil ends, which it may do itself */
    void *user;
    void *tls_session; /* NULL for none */
    bool takes_interim;
    bool wants_heartbeat;
} Vigil;

/* Past `most_connections`, idle ones are cut, the oldest first. Returns NULL, with errno set, if it
 * cannot start. */
Watchdog *watchdog_start(size_t most_connections);
void watchdog_stop(Watchdog *watchdog);

/* Returns NULL when memory has run out. Remove the watch before the socket is closed. */
Watch *watchdog_add(Watchdog *watchdog, int socket);
void watchdog_remove(Watchdog *watchdog, Watch *watch);
size_t watchdog_count(const Watchdog *watchdog);

/* Makes room for a client's request, by cutting the newest one of the client that has most: first
 * among those that may not write, and then, if this one may, among its equals. Returns false if
 * that would not be fair. The second only says whether a writer could. */
bool watchdog_displace(Watchdog *watchdog, Client client, bool may_write);
bool watchdog_could_displace(Watchdog *watchdog, Client client);

/* End the vigil before the connection is resumed. */
void watchdog_begin_vigil(Watchdog *watchdog, Watch *watch, Vigil vigil);
void watchdog_end_vigil(Watchdog *watchdog, Watch *watch);

/* The connection counts as the client's until the second is called, and as idle from then on. */
void watch_occupy(Watch *watch, Client client, bool may_write);
void watch_vacate(Watch *watch);

void watch_allow(Watch *watch, Milliseconds time);
void watch_pause(Watch *watch);

/* Sets a second deadline, which those two do not move. 0 lifts it. */
void watch_limit(Watch *watch, Milliseconds time);

/* After the watch is removed, what the client still sends will be read and dropped. */
void watch_linger(Watch *watch);
