/* Two things that libmicrohttpd does not do for its connections. It times only idleness, which a
 * byte a second outlasts; the watchdog cuts a connection at a deadline. And it closes a refused
 * upload at once, so that the reset can destroy the reply; the watchdog reads on for a while. */
#pragma once

#include <stddef.h>

#include "service/clock.h"

typedef struct Watchdog Watchdog;
typedef struct Watch Watch;

/* Returns NULL, with errno set, if it cannot start. */
Watchdog *watchdog_start(void);
void watchdog_stop(Watchdog *watchdog);

/* Returns NULL when memory has run out. Remove the watch before the socket is closed. */
Watch *watchdog_add(Watchdog *watchdog, int socket);
void watchdog_remove(Watchdog *watchdog, Watch *watch);
size_t watchdog_count(const Watchdog *watchdog);

void watch_allow(Watch *watch, Milliseconds time);
void watch_pause(Watch *watch);

/* Sets a second deadline, which those two do not move. 0 lifts it. */
void watch_limit(Watch *watch, Milliseconds time);

/* After the watch is removed, what the client still sends will be read and dropped. */
void watch_linger(Watch *watch);
