#include "service/http/response.h"

#include "core/base/build_identity.h"

enum {
    SMALL_REPLY = 64 << 10, /* probes and problems are never refused for their size */
    LEAST_TO_COMPRESS = 1024,
    GZIP_COST = 4, /* for each byte, where zstd's is 1 */
};

/* Takes weak tags and lists too. A key is too long to turn up by chance. */
static bool client_has_result(const Exchange *exchange)
{
    const char *tags = exchange->headers.if_none_match;
    const Reply *reply = &exchange->reply;
    return tags && reply->status == HTTP_OK && reply->key.text[0] &&
           (strstr(tags, reply->key.text) || header_is(tags, "*"));
}

/* Clients that read slowly would otherwise hold any amount of memory. */
static void charge_reply(Exchange *exchange)
{
    size_t size = exchange->reply.body.size;
    if (size <= SMALL_REPLY || charge_add(&exchange->reply_charge, size))
        return;
    reply_release(&exchange->reply);
    exchange->reply = reply_problem(HTTP_UNAVAILABLE,
                                    "other requests hold the memory for replies (--reply-memory)");
}

/* Without memory for it, the reply goes as it is. */
static void compress_reply(Exchange *exchange)
{
    Reply *reply = &exchange->reply;
    Blob *compressed = coding_deflate(exchange->accepted, reply->body);
    if (!compressed)
        return;
    blob_release(reply->owner);
    reply->owner = compressed;
    reply->body = blob_str(compressed);
    reply->coding = exchange->accepted;
    if (exchange->reply_charge.size > compressed->size)
        charge_subtract(&exchange->reply_charge, exchange->reply_charge.size - compressed->size);
}

void response_prepare(Exchange *exchange)
{
    Reply *reply = &exchange->reply;
    if (client_has_result(exchange)) {
        reply->status = HTTP_NOT_MODIFIED; /* the library leaves out the body */
        return;
    }
    charge_reply(exchange);
    if (exchange->accepted && !reply->coding && reply->status == HTTP_OK &&
        reply->body.size >= LEAST_TO_COMPRESS)
        exchange_work(exchange,
                      reply->body.size * (exchange->accepted == CODING_GZIP ? GZIP_COST : 1),
                      compress_reply);
}

const char *response_cache_state(CacheState state)
{
    static const char *const names[] = {NULL, "HIT", "MISS"};
    return names[state];
}

static void add_header(struct MHD_Response *response, const char *name, const char *value)
{
    if (value)
        MHD_add_response_header(response, name, value);
}

static void add_tag(struct MHD_Response *response, const DigestText *key)
{
    char tag[sizeof key->text + 2] = "\"";
    *(char *)mempcpy(tag + 1, key->text, sizeof key->text - 1) = '"';
    add_header(response, MHD_HTTP_HEADER_ETAG, tag);
}

static void add_headers(struct MHD_Response *response, const Exchange *exchange)
{
    const Reply *reply = &exchange->reply;
    add_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, reply->content_type);
    add_header(response, MHD_HTTP_HEADER_CONTENT_ENCODING, coding_name(reply->coding));
    add_header(response, MHD_HTTP_HEADER_X_CONTENT_TYPE_OPTIONS, "nosniff");
    add_header(response, HEADER_REQUEST_ID, exchange->id);
    add_header(response, BUILD_IDENTITY_HEADER, build_identity);
    add_header(response, "X-Cache", response_cache_state(reply->cache));
    add_header(response, MHD_HTTP_HEADER_ALLOW, reply->allow);
    if (reply->status == HTTP_UNAVAILABLE || reply->status == HTTP_ACCEPTED)
        add_header(response, MHD_HTTP_HEADER_RETRY_AFTER, "1");
    if (reply->status == HTTP_UNAUTHORIZED)
        add_header(response, MHD_HTTP_HEADER_WWW_AUTHENTICATE, "Bearer realm=\"acckiln\"");
    if (reply->key.text[0])
        add_tag(response, &reply->key);
    if (reply->key.text[0] || reply->coding)
        add_header(response, MHD_HTTP_HEADER_VARY, "Accept, Accept-Encoding");
    for (size_t i = 0; i < exchange->added_count; i++)
        add_header(response, exchange->added[i].name, exchange->added[i].value);
    if (exchange->front->is_stopping || exchange->is_one_too_many)
        add_header(response, MHD_HTTP_HEADER_CONNECTION, "close");
}

enum MHD_Result response_queue(Exchange *exchange)
{
    const Reply *reply = &exchange->reply;
    struct MHD_Response *response = MHD_create_response_from_buffer(
        reply->body.size, (void *)reply->body.data, MHD_RESPMEM_PERSISTENT);
    if (!response)
        return MHD_NO;
    add_headers(response, exchange);
    enum MHD_Result queued = MHD_queue_response(exchange->connection, reply->status, response);
    MHD_destroy_response(response);
    exchange->is_sent = queued == MHD_YES;
    return queued;
}
