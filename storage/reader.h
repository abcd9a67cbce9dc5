/* One connection that looks entries up. */
#pragma once

#include "storage/cache.h"
#include "storage/database.h"
#include "storage/value.h"

typedef struct Reader {
    sqlite3 *connection;
    sqlite3_stmt *find;
    ZSTD_DCtx *inflater;
} Reader;

typedef struct Found {
    int64_t id;
    Blob *value; /* NULL for a miss, and in the two cases below */
    bool is_larger;
    bool is_damaged; /* the entry alone; damage to the file is a status */
    bool is_of_version_1;
} Found;

/* Call `reader_close` whether or not this succeeds. */
int reader_open(Reader *reader, const Database *database);
void reader_close(Reader *reader);

/* `form` and `limit` are as for `cache_get_as`. */
int reader_find(Reader *reader, const Digest *key, CacheForm form, size_t limit, Found *found);
