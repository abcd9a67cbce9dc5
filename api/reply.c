#include "api/reply.h"

#include <stdarg.h>
#include <stdio.h>

#include "toolchain/json_fields.h"

#define MEDIA_TYPE_PROBLEM "application/problem+json"

enum {
    MAX_DETAIL = 1024
};

/* A problem of the type "about:blank" has the status's usual phrase as its title. */
static const char *title_of(HttpStatus status)
{
    switch (status) {
    case HTTP_BAD_REQUEST:
        return "Bad Request";
    case HTTP_UNAUTHORIZED:
        return "Unauthorized";
    case HTTP_FORBIDDEN:
        return "Forbidden";
    case HTTP_NOT_FOUND:
        return "Not Found";
    case HTTP_METHOD_NOT_ALLOWED:
        return "Method Not Allowed";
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
    default:
        return "Internal Server Error";
    }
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

Reply reply_stopping(void)
{
    return reply_problem(HTTP_UNAVAILABLE, "the server is stopping");
}

Reply reply_text(const char *content_type, Str text)
{
    return (Reply){.status = HTTP_OK, .content_type = content_type, .body = text};
}

Reply reply_blob(const char *content_type, Blob *body)
{
    if (!body)
        return reply_out_of_memory();
    return (Reply){
        .status = HTTP_OK, .content_type = content_type, .body = blob_str(body), .owner = body};
}

Reply reply_json(cJSON *value)
{
    return reply_blob(MEDIA_TYPE_JSON, json_finish(value));
}

Reply reply_with_list(HttpStatus status, const char *detail, const char *name, cJSON *list)
{
    cJSON *problem = cJSON_CreateObject();
    cJSON_AddStringToObject(problem, "type", "about:blank");
    cJSON_AddStringToObject(problem, "title", title_of(status));
    cJSON_AddNumberToObject(problem, "status", status);
    json_add_text(problem, "detail", str_from(detail));
    if (!cJSON_AddItemToObjectCS(problem, name, list))
        cJSON_Delete(list);
    if (strcmp(name, "diagnostics") != 0)
        cJSON_AddArrayToObject(problem, "diagnostics");
    Reply reply = reply_blob(MEDIA_TYPE_PROBLEM, json_finish(problem));
    if (reply.owner)
        reply.status = status;
    return reply;
}

Reply reply_diagnostics(HttpStatus status, const char *detail, cJSON *diagnostics)
{
    return reply_with_list(status, detail, "diagnostics", diagnostics);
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

void reply_add_advice(Reply *problem, const char *advice)
{
    cJSON *document = cJSON_ParseWithLength(problem->body.data, problem->body.size);
    if (!document)
        return;
    char detail[2 * MAX_DETAIL];
    snprintf(detail, sizeof detail, "%.*s; %s", MAX_DETAIL, json_text_field(document, "detail"),
             advice);
    HttpStatus status = problem->status;
    reply_release(problem);
    *problem =
        reply_diagnostics(status, detail, cJSON_DetachItemFromObject(document, "diagnostics"));
    cJSON_Delete(document);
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
