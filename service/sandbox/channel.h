/* Talking to a process that may die, stall or stop reading at any moment. */
#pragma once

#include "service/clock.h"
#include "service/worker/parts.h"

typedef enum ChannelStatus {
    CHANNEL_OK,
    CHANNEL_CLOSED,
    CHANNEL_TIMED_OUT,
    CHANNEL_CANCELLED,
} ChannelStatus;

typedef struct Channel {
    int socket;
    int cancel; /* a descriptor that becomes readable when waiting should end, or -1 */
    Milliseconds deadline;
    ChannelStatus status; /* why a call returned false */
} Channel;

bool channel_send(Channel *channel, Pieces parts);
bool channel_receive(Channel *channel, void *buffer, size_t size);
