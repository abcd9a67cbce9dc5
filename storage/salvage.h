/* Finds the sound entries of a damaged file. SQLite reaches a row only through the pages above it,
 * so this reads the pages itself, all of them, and lets the checksums say what is an entry. */
#pragma once

#include "storage/blob.h"
#include "storage/digest.h"

typedef struct Salvage Salvage;

/* Takes over the descriptor. Returns NULL if that is -1, or memory has run out. */
Salvage *salvage_open(int file);

/* Accepts NULL. */
void salvage_close(Salvage *salvage);

/* The next value of up to `limit` bytes, as it is stored. Takes its work, which is about a unit for
 * each byte to be copied, off `*budget`, and returns NULL when that or the file is at its end. */
Blob *salvage_next(Salvage *salvage, size_t limit, int64_t *budget, Digest *key);

bool salvage_is_done(const Salvage *salvage);
