#include "service/line.h"

#include <assert.h>
#include <sys/param.h>

void line_add(Line *line, LinePlace *place, void *user, Client client)
{
    assert(client < CLIENT_COUNT && !place->number);
    Lane *lane = &line->lanes[client];
    if (!lane->length++) {
        TAILQ_INIT(&lane->places);
        LIST_INSERT_HEAD(&line->in_use, lane, in_use);
    }
    *place = (LinePlace){.user = user, .client = client, .number = ++line->last_number};
    TAILQ_INSERT_TAIL(&lane->places, place, in_lane);
    line->length++;
}

static uint64_t round_of(const Line *line, const LinePlace *place)
{
    return MAX(line->lanes[place->client].round, line->round);
}

static bool goes_before(const Line *line, const LinePlace *place, const LinePlace *other)
{
    uint64_t round = round_of(line, place), others = round_of(line, other);
    return round != others ? round < others : place->number < other->number;
}

LinePlace *line_next(const Line *line, PlaceFilter *suits, const void *context)
{
    LinePlace *next = NULL;
    for (const Lane *lane = LIST_FIRST(&line->in_use); lane; lane = LIST_NEXT(lane, in_use)) {
        LinePlace *place = TAILQ_FIRST(&lane->places);
        while (place && suits && !suits(place, context))
            place = TAILQ_NEXT(place, in_lane);
        if (place && (!next || goes_before(line, place, next)))
            next = place;
    }
    return next;
}

void *line_serve(Line *line, LinePlace *place)
{
    if (place) {
        line->round = round_of(line, place);
        line->lanes[place->client].round = line->round + 1;
    }
    return line_remove(line, place);
}

void *line_remove(Line *line, LinePlace *place)
{
    if (!place)
        return NULL;
    Lane *lane = &line->lanes[place->client];
    TAILQ_REMOVE(&lane->places, place, in_lane);
    if (!--lane->length)
        LIST_REMOVE(lane, in_use);
    line->length--;
    place->number = 0;
    return place->user;
}

bool line_is_shorter(const Line *line, const LinePlace *place, Client client)
{
    return line->lanes[client].length + 1 < line->lanes[place->client].length;
}

void line_move(Line *line, LinePlace *place, Client client)
{
    line_add(line, place, line_remove(line, place), client);
}
