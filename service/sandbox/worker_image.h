/* The worker program beside the running server, held open: zygotes start from this very file, so
 * its fingerprint stays true when an upgrade replaces the one on disk. */
#pragma once

#include "service/config.h"
#include "service/worker/protocol.h"
#include "storage/digest.h"

typedef struct WorkerImage {
    int file;
    Digest fingerprint;
    ZygoteSetup setup;
} WorkerImage;

/* Logs why it fails. */
bool worker_image_open(WorkerImage *image, const Config *config);
void worker_image_close(WorkerImage *image);

/* False if the file has been written over in place, and so no longer matches its fingerprint. */
bool worker_image_is_intact(const WorkerImage *image);
