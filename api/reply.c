#include "api/reply.h"

#include <stdarg.h>
#include <stdio.h>

#define MEDIA_TYPE_PROBLEM "application/problem+json"

enum {
    MAX_DETAIL = 1024
};

/* A problem of the type "about:blank" has the status's usual phrase as its title. */
static const char *title_of(HttpStatus status)
{
    switch (status) {
    case HTTP_OK:
        return "OK";
    case HTTP_BAD_REQUEST:
        return "Bad Request";
    case HTTP_FORBIDDEN:
        return "Forbidden";
    case HTTP_NOT_FOUND:
        return "Not Found";
    case HTTP_METHOD_NOT_ALLOWED:
        return "Method Not Allowed";
    case HTTP_NOT_ACCEPTABLE:
        return "Not Acceptable";
    case HTTP_TOO_LARGE:
        return "Content Too Large";
    case HTTP_UNSUPPORTED_TYPE:
        return "Unsupported Media Type";
    case HTTP_UNPROCESSABLE:
        return "Unprocessable Content";
    case HTTP_UNAVAILABLE:
        return "Service Unavailable";
    case HTTP_TIMEOUT:
        return "Gateway Timeout";
    case HTTP_INTERNAL_ERROR:
        break;
    }
    return "Internal Server Error";
}

Reply reply_out_of_memory(void)
{
    return (Reply){
        .status = HTTP_UNAVAILABLE,
        .content_type = MEDIA_TYPE_PROBLEM,
        .body = STR("{\"type\":\"about:blank\",\"title\":\"Service Unavailable\",\"status\":503,"
                    "\"detail\":\"the server is out of memory\",\"diagnostics\":[]}\n"),
    };
}

static Reply print_reply(HttpStatus status, const char *content_type, cJSON *value)
{
    Blob *text = json_finish(value);
    if (!text)
        return reply_out_of_memory();
    return (Reply){
        .status = status, .content_type = content_type, .body = blob_str(text), .owner = text};
}

Reply reply_json(cJSON *value)
{
    return print_reply(HTTP_OK, MEDIA_TYPE_JSON, value);
}

Reply reply_diagnostics(HttpStatus status, const char *detail, cJSON *diagnostics)
{
    cJSON *problem = cJSON_CreateObject();
    cJSON_AddStringToObject(problem, "type", "about:blank");
    cJSON_AddStringToObject(problem, "title", title_of(status));
    cJSON_AddNumberToObject(problem, "status", status);
    json_add_text(problem, "detail", str_from(detail));
    if (!cJSON_AddItemToObjectCS(problem, "diagnostics", diagnostics))
        cJSON_Delete(diagnostics);
    return print_reply(status, MEDIA_TYPE_PROBLEM, problem);
}

Reply reply_problem(HttpStatus status, const char *format, ...)
{
    char detail[MAX_DETAIL];
    va_list args;
    va_start(args, format);
    vsnprintf(detail, sizeof detail, format, args);
    va_end(args);
    return reply_diagnostics(status, detail, cJSON_CreateArray());
}

Reply reply_copy(const Reply *reply)
{
    blob_retain(reply->owner);
    return *reply;
}

void reply_release(Reply *reply)
{
    blob_release(reply->owner);
    *reply = (Reply){0};
}
