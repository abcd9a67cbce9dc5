/* One connection that looks entries up. */
#pragma once

#include "storage/database.h"

typedef struct Reader {
    sqlite3 *connection;
    sqlite3_stmt *find;
    atomic_bool busy;
} Reader;

typedef struct Found {
    int64_t id;
    Blob *value; /* NULL for a miss */
} Found;

/* Call `reader_close` whether or not this succeeds. */
int reader_open(Reader *reader, const Database *database);
void reader_close(Reader *reader);

/* A value that fails its checksum gives SQLITE_CORRUPT. */
int reader_find(Reader *reader, const Digest *key, Found *found);
