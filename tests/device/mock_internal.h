/* What the files of the mock driver share. */
#pragma once

#include <stdio.h>
#include <stdlib.h>

#include "tests/device/mock_cuda.h"

#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)0 : (fprintf(stderr, "%s requires %s\n", __func__, #condition), abort()))

enum {
    INVALID_VALUE = 1,
    OUT_OF_MEMORY = 2,
    NO_BINARY_FOR_GPU = 209,
    INVALID_PTX = 218,
    NOT_FOUND = 500,
};

typedef enum ObjectKind {
    MEMORY,
    STREAM,
    EVENT,
    LINK,
    MODULE,
} ObjectKind;

/* What a handle points to. Each belongs to a context, which must be current when it is used. */
typedef struct Object {
    ObjectKind kind;
    int gpu;
    struct Object *next;
    char *bytes; /* memory, or text with a NUL */
    size_t size;
    unsigned long given, done; /* a stream's work; an event has only `given` */
    struct Object *stream;     /* where an event was recorded */
    char *log;                 /* a link's */
    size_t log_size;
} Object;

Object *mock_create(ObjectKind kind, size_t size);
Object *mock_object(const void *handle, ObjectKind kind);
CudaResult mock_destroy(void *handle, ObjectKind kind);
CudaResult mock_give_work(CudaStream stream);
CudaAddress mock_variable(void);
