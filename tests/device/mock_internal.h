/* What the files of the mock driver share. */
#pragma once

#include <stdio.h>
#include <stdlib.h>

#include "tests/device/mock_cuda.h"

#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)0 : (fprintf(stderr, "%s requires %s\n", __func__, #condition), abort()))

enum {
    NO_BINARY_FOR_GPU = 209,
    INVALID_PTX = 218,
    NOT_FOUND = 500,
};

typedef enum ObjectKind {
    MEMORY,
    PINNED,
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
    struct Work *first, *last; /* that the stream has not done */
    struct Object *stream;     /* where an event was recorded */
    char *log;                 /* a link's */
    size_t log_size;
} Object;

Object *mock_create(ObjectKind kind, size_t size);
Object *mock_object(const void *handle, ObjectKind kind);
CudaResult mock_destroy(void *handle, ObjectKind kind);
CudaAddress mock_variable(void);

/* Each of the driver's functions starts with this. */
#define CALLED() mock_note_call(__func__)
void mock_note_call(const char *name);

/* Of the current context. */
typedef struct MockContext {
    int retained;
    bool has_loaded; /* a module, after which the heap is fixed */
    Object default_stream;
} MockContext;
MockContext *mock_context(void);
bool mock_has_room(size_t size);

/* The host's address of device memory. */
char *mock_bytes_at(CudaAddress address, size_t size);
bool mock_is_pinned(const void *address, size_t size);
/* The first of the objects, which are all in one list. */
Object *mock_objects(void);

/* mock_streams.c */
extern _Thread_local bool mock_is_in_host_function;
CudaResult mock_give_work(CudaStream stream);
void mock_queue_copy(CudaStream stream, void *to, const void *from, size_t size);
void mock_finish_all(void);
