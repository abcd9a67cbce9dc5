/* The settings that every HTTP command has. */
#pragma once

#include "service/clock.h"
#include "service/flags.h"

/* Sizes are in bytes. */
typedef struct HttpConfig {
    const char *listen;
    bool allow_anonymous;
    const char *tokens, *tokens_file;
    const char *read_tokens, *read_tokens_file;
    const char *tls_certificate, *tls_key;
    FlagList trusted_proxies;
    const char *request_log;
    uint64_t max_connections;
    uint64_t max_body;
    uint64_t upload_memory;
    uint64_t reply_memory;
    Milliseconds request_timeout;
    Milliseconds total_timeout; /* 0 for none */
    Milliseconds stop_delay;
    Milliseconds stop_timeout;
} HttpConfig;

/* For all fields but `listen`, whose default differs. A command lists that row itself. */
extern const Flag http_flags[];

/* clang-format off */
#define HTTP_LISTEN_FLAG(type, field, default_value) \
    {"listen", FLAG_TEXT(type, field, "HOST:PORT"), default_value, "Where to listen; port 0 picks a free port"}
/* clang-format on */
