#include "toolchain/offload.h"

#include <stdio.h>

#include "core/base/emit.h"
#include "runtime/offload/abi.h"

#define BEFORE_BYTES "sym_name = \"%.*s\", value = \""
#define AFTER_BYTES "\", visibility_ = 0 : i64}> ({\n  }) : () -> ()"

static const char digits[] = "0123456789ABCDEF";

bool offload_divide(Str result, bool has_host, OffloadParts *parts)
{
    *parts = (OffloadParts){0};
    Str *order[] = {&parts->kernels, &parts->manifest, &parts->before_images, &parts->after_images};
    size_t last = has_host ? 3 : 1;
    for (size_t i = 0; i < last; i++) {
        const char *end = memchr(result.data, '\0', result.size);
        if (!end)
            return false;
        *order[i] = str_between(result.data, end);
        result = str_between(end + 1, result.data + result.size);
    }
    *order[last] = result;
    return true;
}

/* As in an MLIR string. */
static bool append_escaped(Blob *text, Str bytes)
{
    char *at = blob_extend(text, 3 * bytes.size);
    if (!at)
        return false;
    for (size_t i = 0; i < bytes.size; i++) {
        unsigned char byte = (unsigned char)bytes.data[i];
        if (byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\') {
            *at++ = (char)byte;
            continue;
        }
        *at++ = '\\';
        *at++ = digits[byte >> 4];
        *at++ = digits[byte & 15];
    }
    text->size = (size_t)(at - text->data);
    return true;
}

static bool append_image(Blob *text, const char *target, Str image)
{
    static const char zeros[IMAGE_ALIGNMENT];
    ImageHeader header = {.size = image.size};
    snprintf(header.arch, sizeof header.arch, "%s", target);
    return append_escaped(text, (Str){(const char *)&header, sizeof header}) &&
           append_escaped(text, image) &&
           append_escaped(text,
                          (Str){zeros, image_entry_size(image.size) - sizeof header - image.size});
}

Blob *offload_embed(const OffloadParts *parts, const TargetList *targets, const BuiltImage *images)
{
    size_t size = 1;
    for (size_t i = 0; i < targets->count; i++)
        size += image_entry_size(images ? images[i].bytes->size : 0);
    /* The generic form can stand among ops of either form. */
    char opening[512];
    snprintf(opening, sizeof opening,
             "\"llvm.mlir.global\"() <{addr_space = 0 : i32, alignment = %d : i64, constant, "
             "global_type = !llvm.array<%zu x i8>, linkage = #llvm.linkage<private>, "
             "section = \"" IMAGE_SECTION "\", " BEFORE_BYTES,
             IMAGE_ALIGNMENT, size, STR_ARGS(IMAGE_TABLE_NAME));
    Blob *text = blob_new(parts->before_images.size + parts->after_images.size + 3 * size +
                          2 * sizeof opening);
    bool fits =
        text && blob_append(text, parts->before_images) && blob_append(text, str_from(opening));
    for (size_t i = 0; fits && i < targets->count; i++)
        fits = append_image(text, targets->names[i], images ? blob_str(images[i].bytes) : STR(""));
    if (fits && blob_append(text, STR("\\00" AFTER_BYTES)) &&
        blob_append(text, parts->after_images))
        return text;
    blob_release(text);
    return NULL;
}

/* What stands between the quotes. Its `data` is NULL if no table stands as `offload_embed` puts it.
 * No string can look like one, since quotes are escaped. */
static Str escaped_table(Str module)
{
    char label[64];
    size_t size = (size_t)snprintf(label, sizeof label, BEFORE_BYTES, STR_ARGS(IMAGE_TABLE_NAME));
    const char *start = memmem(module.data, module.size, label, size),
               *end = module.data + module.size;
    const char *quote = start ? memchr(start + size, '"', (size_t)(end - start) - size) : NULL;
    return quote && str_starts_with(str_between(quote, end), STR(AFTER_BYTES))
               ? str_between(start + size, quote)
               : (Str){0};
}

bool offload_find_table(Str module, OffloadParts *parts)
{
    Str table = escaped_table(module);
    const char *line =
        table.data ? memrchr(module.data, '\n', (size_t)(table.data - module.data)) : NULL;
    if (line)
        *parts = (OffloadParts){.before_images = str_between(module.data, line + 1),
                                .after_images =
                                    str_between(table.data + table.size + strlen(AFTER_BYTES),
                                                module.data + module.size)};
    return line;
}

static unsigned digit_value(char digit)
{
    return (unsigned)(strchrnul(digits, digit) - digits);
}

Blob *offload_read_table(Str module)
{
    Str text = escaped_table(module);
    Blob *table = text.data ? blob_new(text.size) : NULL;
    for (const char *at = text.data; table && at < text.data + text.size; at++) {
        char byte = *at;
        if (byte == '\\' && *++at != '\\') {
            byte = (char)(digit_value(at[0]) << 4 | digit_value(at[1]));
            at++;
        }
        table->data[table->size++] = byte;
    }
    return table;
}
