#include "service/http/upload.h"

#include <inttypes.h>
#include <sys/param.h>

enum {
    /* The first guess at an inflated size. A body that holds more is inflated a second time. */
    LIKELY_RATIO = 64,
    MAX_GUESS = 16 << 20,
};

static bool refuse_size(const Upload *upload, const char *what, Reply *problem)
{
    return REFUSE(problem, HTTP_TOO_LARGE,
                  "the %s is larger than the limit of %" PRIu64 " bytes (--max-body)", what,
                  upload->limit);
}

static bool refuse_for_now(Reply *problem)
{
    return REFUSE(problem, HTTP_UNAVAILABLE,
                  "other requests hold the memory for uploads (--upload-memory)");
}

static bool refuse_for_memory(Reply *problem)
{
    *problem = reply_out_of_memory();
    return false;
}

bool upload_begin(Upload *upload, const Headers *headers, bool is_hashed, Reply *problem)
{
    if (!header_coding(headers->content_encoding, &upload->coding))
        return REFUSE(problem, HTTP_UNSUPPORTED_TYPE,
                      "the Content-Encoding may be gzip or zstd, not '%.*s'",
                      QUOTED_ARGS(str_from(headers->content_encoding)));
    uint64_t declared = headers_body_size(headers);
    if (declared > upload->limit)
        return refuse_size(upload, "body", problem);
    /* Bytes are charged as they come, so that a client cannot hold memory with a mere promise. */
    if (!charge_has_room(&upload->charge, declared))
        return refuse_for_now(problem);
    upload->is_hashed = is_hashed;
    upload->hasher = hasher_start();
    upload->body = blob_new(declared + 1); /* one more byte, for the NUL that JSON needs */
    return upload->body || refuse_for_memory(problem);
}

bool upload_add(Upload *upload, Str bytes, Reply *problem)
{
    if (upload->body->size + bytes.size > upload->limit)
        return refuse_size(upload, "body", problem);
    if (!charge_add(&upload->charge, bytes.size))
        return refuse_for_now(problem);
    if (upload->is_hashed && !upload->coding)
        hasher_add(&upload->hasher, bytes);
    return blob_append(upload->body, bytes) || refuse_for_memory(problem);
}

/* Replaces the body if all of it fits in `room` and in the budget. */
static InflateStatus inflate_into(Upload *upload, uint64_t room, uint64_t limit, uint64_t *size)
{
    Blob *inflated = blob_new(room);
    if (!inflated)
        return INFLATE_OUT_OF_MEMORY;
    InflateStatus status =
        coding_inflate(upload->coding, blob_str(upload->body), inflated, limit, size);
    if (status != INFLATE_OK || *size > room || !charge_add(&upload->charge, *size)) {
        blob_release(inflated);
        return status;
    }
    charge_subtract(&upload->charge, upload->body->size);
    blob_release(upload->body);
    upload->body = inflated;
    upload->coding = CODING_IDENTITY;
    if (upload->is_hashed)
        hasher_add(&upload->hasher, blob_str(inflated));
    return INFLATE_OK;
}

static uint64_t guess_size(const Upload *upload)
{
    return MIN(upload->body->size * LIKELY_RATIO, MAX_GUESS);
}

bool upload_try_inflate(Upload *upload, uint64_t size)
{
    uint64_t room = MIN(MIN(size, upload->limit), guess_size(upload));
    if (upload->body->size <= size)
        inflate_into(upload, room, room, &size);
    return !upload->coding;
}

bool upload_inflate(Upload *upload, Reply *problem)
{
    uint64_t size = 0;
    InflateStatus status = inflate_into(upload, guess_size(upload), upload->limit, &size);
    if (status == INFLATE_OK && upload->coding && charge_has_room(&upload->charge, size))
        status = inflate_into(upload, size, upload->limit, &size);
    switch (status) {
    case INFLATE_OK:
        return !upload->coding || refuse_for_now(problem);
    case INFLATE_TOO_LARGE:
        return refuse_size(upload, "inflated body", problem);
    case INFLATE_DAMAGED:
        return REFUSE(problem, HTTP_BAD_REQUEST, "the Content-Encoding is %s, but the body is %s",
                      coding_name(upload->coding),
                      coding_detect(blob_str(upload->body)) == upload->coding
                          ? "damaged or cut short; with curl, use --data-binary, not -d"
                          : "not in that format");
    default:
        return refuse_for_memory(problem);
    }
}

void upload_release(Upload *upload)
{
    blob_release(upload->body);
    charge_release(&upload->charge);
    upload->body = NULL;
}
