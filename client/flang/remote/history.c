#include "client/flang/remote/history.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "client/flang/memo.h"
#include "client/flang/remote/outputs.h"
#include "core/base/build_identity.h"
#include "storage/digest.h"
#include "toolchain/source_job.h"

enum {
    MAX_DIFFERENCES = 8,
    SLOT_DIGITS = 4, /* which bound the number of files */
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
    Digest digest = digest_of(str_from(name));
    mkdir(memo_path("jobs"), S_IRWXU);
    const char *path = memo_path(format("jobs/%.*s", SLOT_DIGITS, digest_text(&digest).text));
    const char *text = NULL;
    if (explains) {
        int file = open(path, O_RDONLY | O_CLOEXEC);
        text = differences(str_from(file < 0 ? "" : read_file(file)), blob_str(now));
    }
    if (*path)
        update_file(path, blob_str(now));
    blob_release(now);
    return text;
}
