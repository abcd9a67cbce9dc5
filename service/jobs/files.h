/* The files of source jobs, which the cache holds under their digests like any other entry. */
#pragma once

#include "api/request.h"
#include "service/jobs/catalog.h"

/* Sets the files of a `lang=job`, each from the job's uploads or from the cache. The
 * problem for files that are in neither is a 404 that lists their digests. */
bool files_gather(Catalog *catalog, CompileRequest *request, Reply *problem);

/* Takes the next upload off the body of a job. `*value` is to release, and NULL for lack of memory.
 */
bool files_next_upload(Team team, Str *body, Digest *key, Blob **value);
