#include "service/http/query.h"

typedef struct QueryReading {
    ParameterReader *read;
    void *user;
    Reply *problem;
} QueryReading;

static enum MHD_Result read_parameter(void *user, enum MHD_ValueKind kind, const char *name,
                                      size_t name_size, const char *value, size_t value_size)
{
    (void)kind;
    const QueryReading *reading = user;
    if (!name_size && !value_size)
        return MHD_YES; /* a stray '&' */
    bool is_read = strlen(name) == name_size && (!value || strlen(value) == value_size)
                       ? reading->read(reading->user, (Str){name, name_size},
                                       (Str){value, value_size}, reading->problem)
                       : REFUSE(reading->problem, HTTP_BAD_REQUEST, "the query may not hold %%00");
    return is_read ? MHD_YES : MHD_NO;
}

bool query_read(Exchange *exchange, ParameterReader *read, void *user)
{
    QueryReading reading = {read, user, &exchange->reply};
    MHD_get_connection_values_n(exchange->connection, MHD_GET_ARGUMENT_KIND, read_parameter,
                                &reading);
    return !exchange->reply.status;
}
