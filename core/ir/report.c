#include "core/ir/report.h"

enum {
    /* flang prints lines of many kilobytes, so only a window around the column is quoted. */
    MAX_QUOTED_LINE = 400,
    MAX_MESSAGE = 2000,
};

/* Moves a cut back to the start of a UTF-8 sequence. */
static const char *character_start(const char *at, const char *begin)
{
    for (int i = 0; i < 3 && at > begin && (*at & 0xC0) == 0x80; i++)
        at--;
    return at;
}

static void quote_line(Context *context, uint32_t offset, Diagnostic *diagnostic)
{
    const char *at = context->source.data + offset, *begin = at - (diagnostic->column - 1);
    const char *end = memchr(at, '\n', context->source.size - offset);
    end = end ? end : context->source.data + context->source.size;
    if (end > begin && end[-1] == '\r')
        end--;
    if (end - begin > MAX_QUOTED_LINE && at - begin > MAX_QUOTED_LINE / 2)
        begin = character_start(at - MAX_QUOTED_LINE / 2, begin);
    if (end - begin > MAX_QUOTED_LINE)
        end = character_start(begin + MAX_QUOTED_LINE, begin);
    diagnostic->source_line = str_between(begin, end);
    diagnostic->source_column = (uint32_t)(at - begin) + 1;
}

static const Attr *first_file_location(const Attr *location)
{
    /* Descending only once into each node keeps this quick on a location that shares parts. */
    while (location && location->kind != KIND_FILE_LOC) {
        const Attr *child = NULL;
        for (uint32_t i = 0; i < location->count && !child; i++)
            if (attr_is_location(location->items[i]) &&
                location->items[i]->kind != KIND_UNKNOWN_LOC)
                child = location->items[i];
        location = child;
    }
    return location;
}

Str op_source_file(const Context *context, const Op *op)
{
    const Attr *origin = first_file_location(op->location);
    return origin ? origin->type->str : context->file_name;
}

SourcePlace op_source_place(Context *context, const Op *op)
{
    const Attr *origin = first_file_location(op->location);
    if (origin)
        return (SourcePlace){origin->type->str, (uint32_t)origin->value, (uint32_t)origin->high};
    Position position = context_position(context, op->offset);
    return (SourcePlace){context->file_name, position.line, position.column};
}

/* The versions of a construct would each say the same. */
static bool is_repeated(Context *context, uint32_t offset, const Attr *location, Str message)
{
    Attr *key = INTERN(context, .kind = KIND_STRING, .str = message, .value = offset,
                       .type = (Attr *)location);
    void **seen = map_slot(&context->advice, key);
    bool is_seen = *seen;
    *seen = key;
    return is_seen;
}

void report_at(Context *context, Severity severity, uint32_t offset, const Attr *location,
               Str message)
{
    if (severity == SEVERITY_ERROR && context->error_count++ >= context->error_limit)
        return;
    if ((severity == SEVERITY_WARNING || severity == SEVERITY_REMARK) &&
        is_repeated(context, offset, location, message))
        return;
    if (message.size > MAX_MESSAGE) {
        Str kept =
            str_between(message.data, character_start(message.data + MAX_MESSAGE, message.data));
        message = arena_format(&context->arena, "%.*s...", STR_ARGS(kept));
    }
    Diagnostic diagnostic = {.severity = severity, .message = message};

    const Attr *origin = first_file_location(location);
    if (origin) {
        diagnostic.file = origin->type->str;
        diagnostic.line = (uint32_t)origin->value;
        diagnostic.column = (uint32_t)origin->high;
        context->report(context->user, &diagnostic);
        if (severity == SEVERITY_WARNING || severity == SEVERITY_REMARK)
            return;
        diagnostic.severity = SEVERITY_NOTE;
        diagnostic.message = STR("in this operation");
    }
    Position position = context_position(context, offset);
    diagnostic.file = context->file_name;
    diagnostic.line = position.line;
    diagnostic.column = position.column;
    quote_line(context, offset, &diagnostic);
    context->report(context->user, &diagnostic);
}

#define FORMAT_MESSAGE(message)                                                                    \
    va_list args;                                                                                  \
    va_start(args, format);                                                                        \
    Str(message) = arena_vformat(&context->arena, format, args);                                   \
    va_end(args)

bool op_error(Context *context, const Op *op, const char *format, ...)
{
    FORMAT_MESSAGE(message);
    return error_at_op(context, op, "'%.*s' op %s", STR_ARGS(op->info->name), message.data);
}

bool error_at_op(Context *context, const Op *op, const char *format, ...)
{
    FORMAT_MESSAGE(message);
    report_at(context, SEVERITY_ERROR, op->offset, op->location, message);
    return false;
}

void report_at_op(Context *context, Severity severity, const Op *op, const char *format, ...)
{
    FORMAT_MESSAGE(message);
    report_at(context, severity, op->offset, op->location, message);
}
