#include "service/builders/wire.h"

#include <stdio.h>
#include <stdlib.h>

#include "toolchain/json_fields.h"
#include "toolchain/target.h"

enum {
    PROTOCOL = 1,
    MAX_JSON = 32 << 20, /* some 200,000 kernels */
};

static const HttpStatus http_statuses[] = {
    [BUILD_OK] = HTTP_OK,
    [BUILD_REJECTED] = HTTP_UNPROCESSABLE,
    [BUILD_UNSUPPORTED] = HTTP_BAD_REQUEST,
    [BUILD_UNAVAILABLE] = HTTP_UNAVAILABLE,
    [BUILD_TIMED_OUT] = HTTP_TIMEOUT,
    [BUILD_FAILED] = HTTP_INTERNAL_ERROR,
    [BUILD_CANCELLED] = HTTP_UNAVAILABLE,
};

static const struct {
    const char *name;
    size_t offset;
} figures[] = {
    {"registers", offsetof(KernelUsage, registers)},
    {"shared", offsetof(KernelUsage, shared)},
    {"stack", offsetof(KernelUsage, stack)},
    {"spill_stores", offsetof(KernelUsage, spill_stores)},
    {"spill_loads", offsetof(KernelUsage, spill_loads)},
};

static uint32_t *figure(KernelUsage *kernel, size_t index)
{
    return (uint32_t *)((char *)kernel + figures[index].offset);
}

static cJSON *parse(Str text)
{
    return text.size <= MAX_JSON ? cJSON_ParseWithLength(text.data, text.size) : NULL;
}

static void add_digest(cJSON *object, const char *name, Digest digest)
{
    cJSON_AddStringToObject(object, name, digest_text(&digest).text);
}

static bool has_digest_of(const cJSON *object, const char *name, Str bytes)
{
    Digest stated, actual = digest_of(bytes);
    return digest_parse(str_from(json_text_field(object, name)), &stated) &&
           digest_equal(&stated, &actual);
}

static void add_status(cJSON *object, const NodeStatus *status)
{
    const ToolchainInfo *info = &status->toolchain;
    cJSON_AddNumberToObject(object, "protocol", PROTOCOL);
    add_digest(object, "identity", info->identity);
    cJSON *architectures = cJSON_AddArrayToObject(object, "architectures");
    for (size_t i = 0; architectures && i < info->architecture_count; i++)
        cJSON_AddItemToArray(architectures, cJSON_CreateString(info->architectures[i]));
    cJSON_AddBoolToObject(object, "compiles_source", info->compiles_source);
    json_add_text(object, "flang", str_from(info->flang));
    json_add_text(object, "mlir", str_from(info->mlir));
    json_add_text(object, "ptxas", str_from(info->ptxas));
    json_add_text(object, "shortfall", str_from(info->shortfall));
    cJSON_AddNumberToObject(object, "slots", (double)status->slots);
    cJSON_AddNumberToObject(object, "builds", (double)status->builds);
    cJSON_AddNumberToObject(object, "instance", status->instance);
}

static bool read_status(const cJSON *object, NodeStatus *status)
{
    *status = (NodeStatus){.slots = json_number_field(object, "slots"),
                           .builds = json_number_field(object, "builds"),
                           .instance = json_number_field(object, "instance")};
    ToolchainInfo *info = &status->toolchain;
    const cJSON *item, *architectures = json_field(object, "architectures");
    cJSON_ArrayForEach(item, architectures)
    {
        Target target;
        if (cJSON_IsString(item) && target_parse(str_from(item->valuestring), &target) &&
            info->architecture_count < TOOLCHAIN_MAX_ARCHITECTURES)
            memcpy(info->architectures[info->architecture_count++], target.architecture,
                   sizeof target.architecture);
    }
    info->compiles_source = cJSON_IsTrue(json_field(object, "compiles_source"));
    snprintf(info->flang, sizeof info->flang, "%s", json_text_field(object, "flang"));
    snprintf(info->mlir, sizeof info->mlir, "%s", json_text_field(object, "mlir"));
    snprintf(info->ptxas, sizeof info->ptxas, "%s", json_text_field(object, "ptxas"));
    snprintf(info->shortfall, sizeof info->shortfall, "%s", json_text_field(object, "shortfall"));
    return json_number_field(object, "protocol") == PROTOCOL && status->slots &&
           digest_parse(str_from(json_text_field(object, "identity")), &info->identity);
}

Reply wire_write_status(const NodeStatus *status)
{
    cJSON *object = cJSON_CreateObject();
    add_status(object, status);
    return reply_json(object);
}

bool wire_read_status(Str body, NodeStatus *status)
{
    cJSON *object = parse(body);
    bool is_read = read_status(object, status);
    cJSON_Delete(object);
    return is_read;
}

void wire_write_usage(cJSON *kernels, const BuiltImage *image)
{
    for (size_t i = 0; i < image->kernel_count; i++) {
        cJSON *kernel = json_append_object(kernels);
        json_add_text(kernel, "name", str_from(image->kernels[i].name));
        for (size_t j = 0; j < COUNT_OF(figures); j++)
            cJSON_AddNumberToObject(kernel, figures[j].name, *figure(&image->kernels[i], j));
    }
}

static void add_image(cJSON *object, Str target, const BuiltImage *image)
{
    json_add_text(object, "target", target);
    cJSON_AddNumberToObject(object, "size", (double)image->bytes->size);
    add_digest(object, "sha256", digest_of(blob_str(image->bytes)));
    wire_write_usage(cJSON_AddArrayToObject(object, "kernels"), image);
}

bool wire_read_usage(const cJSON *kernels, BuiltImage *image)
{
    if (!(image->kernels = calloc((size_t)cJSON_GetArraySize(kernels) + 1, sizeof(KernelUsage))))
        return false;
    const cJSON *item;
    cJSON_ArrayForEach(item, kernels)
    {
        KernelUsage *kernel = &image->kernels[image->kernel_count++];
        if (!(kernel->name = strdup(json_text_field(item, "name"))))
            return false;
        for (size_t i = 0; i < COUNT_OF(figures); i++)
            *figure(kernel, i) = json_number_field(item, figures[i].name);
    }
    return true;
}

/* Takes the image's bytes from the start of `*rest`. */
static bool read_image(const cJSON *object, Str target, Str *rest, BuiltImage *image)
{
    Str bytes = {rest->data, json_number_field(object, "size")};
    if (!str_is(target, json_text_field(object, "target")) || bytes.size > rest->size ||
        !has_digest_of(object, "sha256", bytes))
        return false;
    *rest = (Str){rest->data + bytes.size, rest->size - bytes.size};
    return (image->bytes = blob_copy(bytes)) &&
           wire_read_usage(json_field(object, "kernels"), image);
}

Reply wire_write_images(const BuildRequest *request, const BuildResult *result,
                        const NodeStatus *status)
{
    cJSON *head = cJSON_CreateObject();
    add_digest(head, "module_sha256", digest_of(request->kernels));
    add_status(cJSON_AddObjectToObject(head, "node"), status);
    cJSON *images = cJSON_AddArrayToObject(head, "images");
    for (size_t i = 0; i < request->target_count; i++)
        add_image(json_append_object(images), request->targets[i], &result->images[i]);

    Blob *body = json_finish(head);
    for (size_t i = 0; body && i < request->target_count; i++) {
        if (!blob_append(body, blob_str(result->images[i].bytes))) {
            blob_release(body);
            body = NULL;
        }
    }
    return reply_blob("application/octet-stream", body);
}

/* The digests keep a damaged message, in either direction, out of the cache. */
bool wire_read_images(Str body, const BuildRequest *request, BuildResult *result,
                      NodeStatus *status)
{
    const char *end = memchr(body.data, '\n', body.size);
    if (!end)
        return false;
    cJSON *head = parse(str_between(body.data, end));
    Str rest = str_between(end + 1, body.data + body.size);
    bool is_read = read_status(json_field(head, "node"), status) &&
                   has_digest_of(head, "module_sha256", request->kernels);
    for (size_t i = 0; is_read && i < request->target_count; i++)
        is_read = read_image(cJSON_GetArrayItem(json_field(head, "images"), (int)i),
                             request->targets[i], &rest, &result->images[i]);
    cJSON_Delete(head);
    return is_read && !rest.size;
}

Reply wire_write_failure(const BuildResult *result)
{
    return reply_diagnostics(http_statuses[result->status], result->message, cJSON_CreateArray());
}

void wire_read_failure(long http_status, Str body, BuildResult *result)
{
    cJSON *problem = parse(body);
    const char *detail = json_text_field(problem, "detail");
    BuildStatus status = BUILD_REJECTED;
    while (status <= BUILD_FAILED && http_statuses[status] != http_status)
        status++;
    if (status <= BUILD_FAILED && *detail)
        build_fail(result, status, "%s", detail);
    else
        build_fail(result, http_status == HTTP_TOO_LARGE ? BUILD_FAILED : BUILD_UNAVAILABLE,
                   "the node answered with status %ld%s%s", http_status, *detail ? ": " : "",
                   detail);
    cJSON_Delete(problem);
}
