#include "service/upload.h"

#include <inttypes.h>

static bool check_size(const Service *service, uint64_t size, Reply *problem)
{
    return size <= service->config->max_body ||
           REFUSE(problem, HTTP_TOO_LARGE,
                  "the body is larger than the limit of %" PRIu64 " bytes (--max-body)",
                  service->config->max_body);
}

static bool refuse_for_now(Reply *problem)
{
    return REFUSE(problem, HTTP_UNAVAILABLE,
                  "other requests hold the memory for uploads (--upload-memory)");
}

bool upload_begin(Upload *upload, Service *service, uint64_t declared, bool is_hashed,
                  Reply *problem)
{
    if (!check_size(service, declared, problem))
        return false;
    /* Bytes are charged as they come, so that a client cannot hold memory with a mere promise. */
    if (!budget_has_room(&service->uploads, declared))
        return refuse_for_now(problem);
    /* One more byte, for the NUL that JSON needs. */
    *upload = (Upload){blob_new(declared + 1), is_hashed, hasher_start(), 0};
    if (!upload->body)
        *problem = reply_out_of_memory();
    return upload->body != NULL;
}

bool upload_add(Upload *upload, Service *service, Str bytes, Reply *problem)
{
    if (!check_size(service, upload->body->size + bytes.size, problem))
        return false;
    if (!budget_take(&service->uploads, upload->charged, bytes.size))
        return refuse_for_now(problem);
    upload->charged += bytes.size;
    if (upload->is_hashed)
        hasher_add(&upload->hasher, bytes);
    if (blob_append(upload->body, bytes))
        return true;
    *problem = reply_out_of_memory();
    return false;
}

void upload_release(Upload *upload, Service *service)
{
    blob_release(upload->body);
    budget_return(&service->uploads, upload->charged);
    *upload = (Upload){0};
}
