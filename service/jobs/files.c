#include "service/jobs/files.h"

#include "api/result.h"
#include "toolchain/source_job.h"

static Digest file_key(Team team, const Digest *digest)
{
    const Str parts[] = {STR("file"), digest_str(digest)};
    return key_make(team, parts, COUNT_OF(parts), KEY_BINARY, false);
}

static bool check_uploads(Str body, Reply *problem)
{
    FOR_EACH_RECORD (upload, body, RECORD_UPLOAD) {
        Digest stated, actual = digest_of(upload.value);
        if (!digest_parse(upload.name, &stated) || !digest_equal(&stated, &actual))
            return REFUSE(problem, HTTP_BAD_REQUEST, "the upload '%.*s' has another digest",
                          QUOTED_ARGS(upload.name));
    }
    return true;
}

/* Returns false if the file is not to be had. */
static bool add_file(Catalog *catalog, Team team, Blob **order, Str uploads, Record file)
{
    FOR_EACH_RECORD (upload, uploads, RECORD_UPLOAD) {
        if (str_equal(upload.name, file.value)) {
            bundle_add_named(order, RECORD_FILE, file.name, upload.value);
            return true;
        }
    }
    Digest digest;
    digest_parse(file.value, &digest);
    Digest key = file_key(team, &digest);
    Blob *value = catalog_find(catalog, &key, CACHE_PLAIN, SOURCE_MAX_BYTES).value;
    Str bytes;
    bool is_found = value && result_divide(value, &bytes, &(Str){0});
    if (is_found)
        bundle_add_named(order, RECORD_FILE, file.name, bytes);
    blob_release(value);
    return is_found;
}

bool files_gather(Catalog *catalog, CompileRequest *request, Reply *problem)
{
    Str body = blob_str(request->source);
    Str uploads = {body.data + request->job_size, body.size - request->job_size};
    if (!check_uploads(uploads, problem))
        return false;
    Blob *order = blob_new(uploads.size);
    cJSON *missing = cJSON_CreateArray();
    FOR_EACH_RECORD (file, ((Str){body.data, request->job_size}), RECORD_FILE)
        if (order && order->size <= SOURCE_MAX_BYTES &&
            !add_file(catalog, request->team, &order, uploads, file))
            json_append_text(missing, file.value);
    request->files = order;
    if (order && order->size > SOURCE_MAX_BYTES) {
        *problem = reply_problem(HTTP_TOO_LARGE, "a job's files may have %d MiB in all",
                                 SOURCE_MAX_BYTES >> 20);
    } else if (!order || !missing) {
        *problem = reply_out_of_memory();
    } else if (missing->child) {
        *problem = reply_with_list(HTTP_NOT_FOUND, "the cache lacks files of the job; upload them",
                                   "missing", missing);
        return false;
    }
    cJSON_Delete(missing);
    return !problem->status;
}

bool files_next_upload(Team team, Str *body, Digest *key, Blob **value)
{
    Record upload;
    Digest digest;
    if (!bundle_next_of(body, RECORD_UPLOAD, &upload) || !digest_parse(upload.name, &digest))
        return false;
    *key = file_key(team, &digest);
    *value = blob_new(upload.value.size + sizeof "\0[]");
    if (*value && !(blob_append(*value, upload.value) && blob_append(*value, STR("\0[]")))) {
        blob_release(*value);
        *value = NULL;
    }
    return true;
}
