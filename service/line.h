/* A line in which clients take turns. Each has a lane, kept in the order of coming, and one turn in
 * each round. A client that has not had its turn joins the current round, so it goes before the
 * backlog of the others. One thread uses a line at a time. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/queue.h>

#include "service/client.h"

/* Starts as zeros, and lies within whatever waits. */
typedef struct LinePlace {
    void *user;
    Client client;
    uint64_t number; /* in the order of coming; 0 while it is not in the line */
    TAILQ_ENTRY(LinePlace) in_lane;
} LinePlace;

typedef struct Lane {
    TAILQ_HEAD(, LinePlace) places;
    size_t length;
    uint64_t round; /* of its next turn, unless the line is past that */
    LIST_ENTRY(Lane) in_use;
} Lane;

/* Starts as zeros. */
typedef struct Line {
    size_t length;
    uint64_t round;
    uint64_t last_number;
    LIST_HEAD(, Lane) in_use;
    Lane lanes[CLIENT_COUNT];
} Line;

typedef bool PlaceFilter(const LinePlace *place, const void *context);

void line_add(Line *line, LinePlace *place, void *user, Client client);

/* The next in turn among those that `suits`, or among all if that is NULL. NULL for none. */
LinePlace *line_next(const Line *line, PlaceFilter *suits, const void *context);

/* These take the place out and return its `user`, or NULL for no place. The first uses up its
 * client's turn. */
void *line_serve(Line *line, LinePlace *place);
void *line_remove(Line *line, LinePlace *place);

/* Whether this client's lane, with the place added, would be shorter than the place's own. */
bool line_is_shorter(const Line *line, const LinePlace *place, Client client);

/* Puts a place that is in the line at the end of this client's lane. */
void line_move(Line *line, LinePlace *place, Client client);
