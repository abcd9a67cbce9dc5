#include "client/flang/remote/history.h"

#include "client/flang/memo.h"
#include "core/base/build_identity.h"
#include "toolchain/source_job.h"

#define MEMO_FOLDER "jobs"

enum {
    MAX_DIFFERENCES = 8
};

static bool is_file(Record record)
{
    return str_starts_with(record.name, STR(RECORD_FILE));
}

static bool has_record(Str job, Record wanted, bool by_name)
{
    for (Record record; bundle_next(&job, &record);)
        if (str_equal(record.name, wanted.name) &&
            (by_name || str_equal(record.value, wanted.value)))
            return true;
    return false;
}

/* Of a record that one job has and the other lacks. NULL if its counterpart tells of it. */
static const char *describe(Record record, Str other, bool is_new)
{
    const char *state = is_new ? "is new" : "is gone";
    if (is_file(record)) {
        bool has_changed = has_record(other, record, true);
        return has_changed && !is_new
                   ? NULL
                   : format("%.*s %s", (int)(record.name.size - strlen(RECORD_FILE)),
                            record.name.data + strlen(RECORD_FILE),
                            has_changed ? "has changed" : state);
    }
    if (str_is(record.name, RECORD_OPTIONS)) /* which repeats the arguments */
        return NULL;
    if (str_is(record.name, RECORD_DIRECTORY))
        return is_new ? NULL
                      : format("the directory was %.*s (see ACCKILN_BASE_DIR)",
                               STR_ARGS(record.value));
    if (str_is(record.name, RECORD_FLANG) || str_is(record.name, "acckiln"))
        return is_new ? format("%.*s has changed", STR_ARGS(record.name)) : NULL;
    return format("the %.*s '%.*s' %s", STR_ARGS(record.name), STR_ARGS(record.value), state);
}

static const char *differences(Str before, Str now)
{
    if (!before.size)
        return "this user has not compiled a file of that name before";
    if (str_equal(before, now))
        return "nothing has changed since the last time, so the service has lost the result, or "
               "has other tools now";
    const char *text = NULL;
    size_t count = 0;
    for (int is_new = 1; is_new >= 0; is_new--) {
        Str rest = is_new ? now : before, other = is_new ? before : now;
        for (Record record; bundle_next(&rest, &record);) {
            const char *one =
                has_record(other, record, false) ? NULL : describe(record, other, is_new);
            if (one && count++ < MAX_DIFFERENCES)
                text = text ? format("%s; %s", text, one) : one;
        }
    }
    if (count > MAX_DIFFERENCES)
        return format("%s; and %zu more", text, count - MAX_DIFFERENCES);
    return text ? text : "the order of the arguments has changed";
}

const char *history_exchange(const char *name, Str job, char **parameters, bool explains)
{
    Blob *now = blob_copy(job);
    bundle_add(&now, "acckiln", str_from(build_identity));
    for (; *parameters; parameters++)
        bundle_add(&now, "parameter", str_from(*parameters));
    if (!now)
        die("out of memory");
    const char *text =
        explains ? differences(str_from(memo_read(MEMO_FOLDER, name)), blob_str(now)) : NULL;
    memo_write(MEMO_FOLDER, name, blob_str(now));
    blob_release(now);
    return text;
}
