#include "toolchain/offload.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/base/emit.h"
#include "runtime/offload/abi.h"
#include "toolchain/json_fields.h"

enum {
    MAX_REMARK = 1024
};

static int compare_name(const void *name, const void *usage)
{
    return strcmp(name, ((const KernelUsage *)usage)->name);
}

static void report_image(const cJSON *manifest, Str target, const BuiltImage *image,
                         void (*report)(void *user, const Diagnostic *diagnostic), void *user)
{
    const cJSON *kernels = json_field(manifest, "kernels");
    if (!kernels || !image->kernel_count)
        return;
    for (const cJSON *kernel = kernels->child; kernel; kernel = kernel->next) {
        const KernelUsage *usage = bsearch(json_text_field(kernel, "name"), image->kernels,
                                           image->kernel_count, sizeof *usage, compare_name);
        if (!usage)
            continue;
        char message[MAX_REMARK];
        snprintf(message, sizeof message,
                 "kernel %.512s on %.*s: %u registers, %u bytes of shared memory, %u bytes of "
                 "stack, %u bytes of spill stores, %u bytes of spill loads",
                 usage->name, STR_ARGS(target), usage->registers, usage->shared, usage->stack,
                 usage->spill_stores, usage->spill_loads);
        report(user, &(Diagnostic){.severity = SEVERITY_REMARK,
                                   .file = str_from(json_text_field(kernel, "file")),
                                   .line = json_number_field(kernel, "line"),
                                   .column = json_number_field(kernel, "column"),
                                   .message = str_from(message),
                                   .source_line = STR("")});
    }
}

void offload_report_usage(const OffloadParts *parts, const TargetList *targets,
                          const BuiltImage *images,
                          void (*report)(void *user, const Diagnostic *diagnostic), void *user)
{
    cJSON *manifest = cJSON_ParseWithLength(parts->manifest.data, parts->manifest.size);
    for (size_t i = 0; i < targets->count; i++)
        report_image(manifest, str_from(targets->names[i]), &images[i], report, user);
    cJSON_Delete(manifest);
}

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
    static const char digits[] = "0123456789ABCDEF";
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
             "sym_name = \"%.*s\", value = \"",
             IMAGE_ALIGNMENT, size, STR_ARGS(IMAGE_TABLE_NAME));
    Blob *text = blob_new(parts->before_images.size + parts->after_images.size + 3 * size +
                          2 * sizeof opening);
    bool fits =
        text && blob_append(text, parts->before_images) && blob_append(text, str_from(opening));
    for (size_t i = 0; fits && i < targets->count; i++)
        fits = append_image(text, targets->names[i], images ? blob_str(images[i].bytes) : STR(""));
    if (fits && blob_append(text, STR("\\00\", visibility_ = 0 : i64}> ({\n  }) : () -> ()")) &&
        blob_append(text, parts->after_images))
        return text;
    blob_release(text);
    return NULL;
}
