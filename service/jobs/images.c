#include "service/jobs/images.h"

#include "api/result.h"
#include "core/base/build_identity.h"
#include "service/builders/wire.h"

Digest image_key(Team team, const Digest *kernels, const char *target, const Digest *identity)
{
    const Str parts[] = {STR("image"), str_from(build_identity), digest_str(kernels),
                         str_from(target), digest_str(identity)};
    return key_make(team, parts, COUNT_OF(parts), KEY_BINARY, false);
}

Blob *image_pack(const BuiltImage *image)
{
    cJSON *list = cJSON_CreateArray();
    wire_write_usage(list, image);
    Blob *value = blob_copy(blob_str(image->bytes));
    if (!value || !result_complete(value, list)) {
        blob_release(value);
        value = NULL;
    }
    cJSON_Delete(list);
    return value;
}

static bool find_image(Cache *cache, Digest key, BuiltImage *image)
{
    Blob *value = cache_get(cache, &key);
    Str bytes, usage;
    cJSON *list = value && result_divide(value, &bytes, &usage)
                      ? cJSON_ParseWithLength(usage.data, usage.size)
                      : NULL;
    bool found = list && (image->bytes = blob_copy(bytes)) && wire_read_usage(list, image);
    cJSON_Delete(list);
    blob_release(value);
    return found;
}

bool images_find(Catalog *catalog, Team team, const Digest *kernels, const TargetList *targets,
                 BuildResult *result)
{
    Identities identities = catalog_identities(catalog);
    for (size_t i = 0; i < identities.count; i++) {
        *result = (BuildResult){.status = BUILD_OK, .identity = identities.items[i].identity};
        size_t found = 0;
        while (found < targets->count &&
               find_image(catalog->cache,
                          image_key(team, kernels, targets->names[found], &result->identity),
                          &result->images[found]))
            found++;
        if (found == targets->count)
            return true;
        build_result_release(result);
    }
    return false;
}
