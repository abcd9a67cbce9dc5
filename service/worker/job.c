#include "service/worker/job.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "core/compile.h"
#include "service/worker/parts.h"
#include "service/worker/protocol.h"

enum {
    HUGE_PAGE_SIZE = 2 << 20
};

/* A failed read or write means that the server has given up on the job: there is no one to tell. */
static void receive(void *buffer, size_t size)
{
    for (char *at = buffer, *end = at + size; at < end;) {
        ssize_t received = read(WORKER_SOCKET, at, (size_t)(end - at));
        if (received <= 0)
            _exit(EXIT_FAILURE);
        at += received;
    }
}

static void send_parts(Pieces parts)
{
    while (parts.count) {
        ssize_t sent = writev(WORKER_SOCKET, parts.first, (int)parts.count);
        if (sent < 0)
            _exit(EXIT_FAILURE);
        parts_advance(&parts, (size_t)sent);
    }
}

static bool send_output(void *user, Str bytes)
{
    (void)user;
    WorkerFrame frame = {FRAME_OUTPUT, bytes.size};
    struct iovec parts[] = {part_of(&frame, sizeof frame), part_of_str(bytes)};
    send_parts((Pieces){parts, COUNT_OF(parts)});
    return true;
}

static uint32_t cut_size(Str text)
{
    return (uint32_t)MIN(text.size, MAX_DIAGNOSTIC_TEXT);
}

static void send_diagnostic(void *user, const Diagnostic *diagnostic)
{
    (void)user;
    WorkerFrame frame = {FRAME_DIAGNOSTIC, 0};
    DiagnosticHeader header = {
        .severity = diagnostic->severity,
        .line = diagnostic->line,
        .column = diagnostic->column,
        .source_column = diagnostic->source_column,
        .file_size = cut_size(diagnostic->file),
        .message_size = cut_size(diagnostic->message),
        .source_line_size = cut_size(diagnostic->source_line),
    };
    struct iovec parts[] = {
        part_of(&frame, sizeof frame),
        part_of(&header, sizeof header),
        part_of(diagnostic->file.data, header.file_size),
        part_of(diagnostic->message.data, header.message_size),
        part_of(diagnostic->source_line.data, header.source_line_size),
    };
    send_parts((Pieces){parts, COUNT_OF(parts)});
}

static _Noreturn void finish(CompileStatus status)
{
    WorkerFrame frame = {FRAME_DONE, status};
    struct iovec part = part_of(&frame, sizeof frame);
    send_parts((Pieces){&part, 1});
    _exit(EXIT_SUCCESS);
}

static _Noreturn void give_up(const char *reason)
{
    fprintf(stderr, "%s\n", reason);
    _exit(EXIT_FAILURE);
}

/* Fresh pages are zero, which gives the source its padding. */
static const char *receive_texts(size_t size)
{
    size_t padded = size + COMPILE_SOURCE_PADDING;
    bool is_large = padded >= HUGE_PAGE_SIZE;
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | (is_large ? 0 : MAP_POPULATE);
    char *texts = mmap(NULL, padded, PROT_READ | PROT_WRITE, flags, -1, 0);
    if (texts == MAP_FAILED)
        give_up("no memory for the source");
    if (is_large)
        madvise(texts, padded, MADV_HUGEPAGE);
    receive(texts, size);
    return texts;
}

static Str take(const char **texts, size_t size)
{
    *texts += size;
    return (Str){*texts - size, size};
}

void job_run(void)
{
    JobHeader header;
    receive(&header, sizeof header);
    size_t size = header.pipeline_size + header.file_name_size + header.source_size;
    const char *texts = receive_texts(size);
    Str pipeline_text = take(&texts, header.pipeline_size);
    Str file_name = take(&texts, header.file_name_size);
    Str source = take(&texts, header.source_size);

    Pipeline pipeline = {0};
    char error[PIPELINE_MAX_ERROR];
    if (!pipeline_append(&pipeline, pipeline_text, error))
        give_up(error);

    finish(compile(&(CompileJob){
        .source = source,
        .file_name = file_name,
        .pipeline = &pipeline,
        .emit = (Emit)header.emit,
        .print_generic = header.generic,
        .print_debuginfo = header.debuginfo,
        .reject_empty = true,
        .memory_limit = header.memory_limit,
        .write = send_output,
        .report = send_diagnostic,
    }));
}
