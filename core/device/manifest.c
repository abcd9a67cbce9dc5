#include "core/device/manifest.h"

#include "core/ir/report.h"
#include "core/ir/symbol.h"
#include "core/pass/query/sizes.h"
#include "core/text/printer.h"

typedef struct Writer {
    Context *context;
    Arena *arena;
    VEC(char) text;
} Writer;

PRINTF_LIKE(2) static void put(Writer *writer, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    Str text = arena_vformat(writer->arena, format, args);
    va_end(args);
    for (size_t i = 0; i < text.size; i++)
        VEC_PUSH(writer->arena, &writer->text, text.data[i]);
}

/* How many bytes of UTF-8 start the text; 0 if it starts with none. */
static size_t sequence_size(Str text)
{
    const unsigned char *bytes = (const unsigned char *)text.data;
    size_t size = bytes[0] < 0xC2 || bytes[0] > 0xF4 ? 0
                  : bytes[0] < 0xE0                  ? 2
                  : bytes[0] < 0xF0                  ? 3
                                                     : 4;
    if (size > text.size || !size)
        return 0;
    unsigned least = bytes[0] == 0xE0 ? 0xA0 : bytes[0] == 0xF0 ? 0x90 : 0x80;
    unsigned most = bytes[0] == 0xED ? 0x9F : bytes[0] == 0xF4 ? 0x8F : 0xBF;
    for (size_t i = 1; i < size; i++, least = 0x80, most = 0xBF)
        if (bytes[i] < least || bytes[i] > most)
            return 0;
    return size;
}

static void put_string(Writer *writer, const char *before, Str text)
{
    put(writer, "%s\"", before);
    for (size_t i = 0; i < text.size; i++) {
        unsigned char c = (unsigned char)text.data[i];
        size_t size = sequence_size((Str){text.data + i, text.size - i});
        if (size) {
            put(writer, "%.*s", (int)size, text.data + i);
            i += size - 1;
        } else if (c < ' ' || c == '"' || c == '\\' || c > '~') {
            put(writer, "\\u%04x", c < 0x80 ? c : 0xFFFD);
        } else {
            VEC_PUSH(writer->arena, &writer->text, (char)c);
        }
    }
    put(writer, "\"");
}

static const char *truth(bool value)
{
    return value ? "true" : "false";
}

/* A size that is known only at run time is the name of the clause that gives it. */
static void put_size(Writer *writer, const char *before, int64_t size, const char *word)
{
    if (size > 0)
        put(writer, "%s%lld", before, (long long)size);
    else
        put(writer, "%s\"%s\"", before, word);
}

static void put_parameter(Writer *writer, const Parameter *parameter)
{
    const Type *type = parameter->type;
    put(writer, "{\"type\": \"%s\", \"bytes\": %lld",
        type->kind == KIND_LLVM_PTR ? "ptr" : attr_text(writer->context, parameter->type),
        (long long)storage_bytes(type, INT32_MAX));
    put_string(writer, ", \"variable\": ", parameter->variable);
    put_string(writer, ", \"role\": ", parameter->role);
    if (parameter->dimension)
        put(writer, ", \"dimension\": %u", parameter->dimension);
    put(writer, "}");
}

static void put_kernel(Writer *writer, const Op *function)
{
    Kernel kernel = kernel_read(function);
    Parameters parameters = parameters_read(writer->arena, function);
    SourcePlace place = op_source_place(writer->context, function);
    put_string(writer, "    {\n      \"name\": ", symbol_name(function)->str);
    put_string(writer, ",\n      \"file\": ", place.file);
    put(writer, ", \"line\": %u, \"column\": %u,\n      \"grid\": [", place.line, place.column);
    for (int i = 0; i < GANG_DIMENSIONS; i++)
        put_size(writer, i ? ", " : "", kernel.gangs[i],
                 kernel.gangs[i] == GANGS_ANY ? "any" : "num_gangs");
    put_size(writer, "],\n      \"block\": [", kernel.lanes, "vector_length");
    put_size(writer, ", ", kernel.workers, "num_workers");
    put(writer, ", 1],\n      \"combines\": %s, \"uses_heap\": %s,\n      \"parameters\": [",
        truth(kernel.combines), truth(kernel.uses_heap));
    for (uint32_t i = 0; i < parameters.count; i++) {
        put(writer, "%s\n        ", i ? "," : "");
        put_parameter(writer, &parameters.items[i]);
    }
    put(writer, "\n      ]\n    }");
}

static void put_names(Writer *writer, const char *key, OpList symbols)
{
    put(writer, ",\n  \"%s\": [", key);
    for (uint32_t i = 0; i < symbols.count; i++)
        put_string(writer, i ? ", " : "", symbol_name(symbols.items[i])->str);
    put(writer, "]");
}

Str manifest_text(Context *context, Arena *arena, const DeviceSymbols *symbols, bool is_embedded)
{
    Writer writer = {context, arena, {0}};
    put(&writer, "{\n  \"kernels\": [");
    for (uint32_t i = 0; i < symbols->kernels.count; i++) {
        put(&writer, "%s\n", i ? "," : "");
        put_kernel(&writer, symbols->kernels.items[i]);
    }
    put(&writer, "\n  ],\n  \"globals\": [");
    for (uint32_t i = 0; i < symbols->pointers.count; i++) {
        const Op *pointer = symbols->pointers.items[i];
        put_string(&writer, i ? ", {\"variable\": " : "{\"variable\": ",
                   dict_get(pointer->extra, ACCKILN_POINTS_AT)->str);
        put_string(&writer, ", \"pointer\": ", symbol_name(pointer)->str);
        put(&writer, "}");
    }
    put(&writer, "]");
    put_names(&writer, "imports", symbols->imports);
    put_names(&writer, "exports", symbols->exports);
    put(&writer, ",\n  \"relocatable\": %s\n}\n", truth(is_relocatable(symbols, is_embedded)));
    return (Str){writer.text.items, writer.text.count};
}
