#include "storage/blob.h"

#include <stdlib.h>

static Blob *wrap(char *data, size_t size, size_t capacity)
{
    Blob *blob = data ? malloc(sizeof *blob) : NULL;
    if (!blob) {
        free(data);
        return NULL;
    }
    *blob = (Blob){data, size, capacity, 1};
    return blob;
}

Blob *blob_new(size_t capacity)
{
    return wrap(malloc(capacity ? capacity : 1), 0, capacity);
}

Blob *blob_copy(Str bytes)
{
    Blob *blob = blob_new(bytes.size);
    if (blob)
        blob_append(blob, bytes);
    return blob;
}

Blob *blob_adopt(char *text)
{
    size_t size = text ? strlen(text) : 0;
    return wrap(text, size, size);
}

Blob *blob_retain(Blob *blob)
{
    if (blob)
        atomic_fetch_add(&blob->owners, 1);
    return blob;
}

void blob_release(Blob *blob)
{
    if (blob && atomic_fetch_sub(&blob->owners, 1) == 1) {
        free(blob->data);
        free(blob);
    }
}

char *blob_extend(Blob *blob, size_t size)
{
    if (size > blob->capacity - blob->size) {
        size_t capacity = blob->size + size + blob->capacity / 2;
        char *data = realloc(blob->data, capacity);
        if (!data)
            return NULL;
        blob->data = data;
        blob->capacity = capacity;
    }
    blob->size += size;
    return blob->data + blob->size - size;
}

bool blob_append(Blob *blob, Str bytes)
{
    char *room = blob_extend(blob, bytes.size);
    if (room && bytes.size)
        memcpy(room, bytes.data, bytes.size);
    return room != NULL;
}
