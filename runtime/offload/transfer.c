/* Moves data, and attaches the pointers in it. */
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/offload/present.h"
#include "runtime/offload/trace.h"

/* It outlasts its count. The device's copy of a detached pointer is the host's of that moment,
 * which the host may since have changed, and so is never copied back either. */
typedef struct Attachment {
    char *start, *end;
    uint64_t count;
    char value[]; /* what the device has */
} Attachment;

typedef struct Transfer {
    const Directive *directive;
    const Mapping *mapping;
    CopyKind kind;
} Transfer;

static int by_span(const void *left, const void *right)
{
    const Attachment *a = left, *b = right;
    return a->end <= b->start ? -1 : b->end <= a->start;
}

static Attachment *attachment_between(const Mapping *mapping, const char *start, const char *end)
{
    Attachment key = {.start = (char *)start, .end = (char *)end};
    Attachment *const *found = tfind(&key, &mapping->attachments, by_span);
    return found ? *found : NULL;
}

static void copy(const Directive *directive, DeviceCopy request)
{
    acckiln_check(directive->site, acckiln_device_copy(directive->accelerator->device,
                                                       queue_handle(directive->queue), &request));
}

static void copy_rows(const Transfer *transfer, char *host, size_t size, Dimension rows)
{
    char *device = shifted(host, transfer->mapping->shift);
    bool is_back = transfer->kind == COPY_TO_HOST;
    copy(transfer->directive,
         (DeviceCopy){transfer->kind, is_back ? host : device, is_back ? device : host, size,
                      (size_t)rows.count, (size_t)rows.stride, (size_t)rows.stride});
}

static void copy_around_pointers(const Transfer *transfer, char *start, char *end)
{
    if (start >= end)
        return;
    const Attachment *pointer = attachment_between(transfer->mapping, start, end);
    if (!pointer) {
        copy_rows(transfer, start, (size_t)(end - start), (Dimension){0});
        return;
    }
    copy_around_pointers(transfer, start, pointer->start);
    if (!pointer->count && transfer->kind != COPY_TO_HOST) {
        char *first = start > pointer->start ? start : pointer->start;
        char *last = end < pointer->end ? end : pointer->end;
        copy_rows(transfer, first, (size_t)(last - first), (Dimension){0});
    }
    copy_around_pointers(transfer, pointer->end, end);
}

static void copy_dimensions(const Transfer *transfer, const Section *section, int rank, char *start)
{
    if (!rank) {
        copy_around_pointers(transfer, start, start + section->run);
        return;
    }
    Dimension outer = section->dimensions[rank - 1];
    if (rank == 1 && !transfer->mapping->attachments)
        copy_rows(transfer, start, section->run, outer);
    else
        for (int64_t i = 0; i < outer.count; i++)
            copy_dimensions(transfer, section, rank - 1, start + i * outer.stride);
}

void acckiln_transfer(const Directive *directive, const char *name, Mapping *mapping,
                      const Section *section, CopyKind kind)
{
    uint64_t start = acckiln_trace_start();
    copy_dimensions(&(Transfer){directive, mapping, kind}, section, section->rank, section->start);
    note_use(directive, mapping);
    if (start)
        acckiln_trace(&(Event){directive->site,
                               kind == COPY_TO_HOST ? EVENT_DOWNLOAD : EVENT_UPLOAD, name,
                               directive->queue, start, .bytes = acckiln_section_size(section)});
}

/* Only a start comes from the host: the device doubles that. */
void acckiln_zero(const Directive *directive, const Mapping *mapping, const Section *section)
{
    static const char zeros[4096];
    char *device = shifted(section->start, mapping->shift);
    size_t size = (size_t)(section->end - section->start);
    size_t done = size < sizeof zeros ? size : sizeof zeros;
    copy(directive, (DeviceCopy){COPY_VALUE_TO_DEVICE, device, zeros, .size = done});
    for (; done < size; done *= 2)
        copy(directive, (DeviceCopy){COPY_ON_DEVICE, device + done, device,
                                     .size = done < size - done ? done : size - done});
}

/* Pointers */

Mapping *acckiln_mapping_of_pointer(const Directive *directive, const Clause *clause)
{
    if (!(clause->flags & CLAUSE_ON_POINTER) || !clause->pointer)
        return NULL;
    Section pointer = section_of_bytes(clause->pointer, clause->pointer_size);
    Presence presence = acckiln_search(directive->accelerator, &pointer);
    return presence.is_whole ? presence.mapping : NULL;
}

static void write_pointer(const Directive *directive, Mapping *mapping, Attachment *attachment)
{
    note_use(directive, mapping);
    copy(directive,
         (DeviceCopy){COPY_VALUE_TO_DEVICE, shifted(attachment->start, mapping->shift),
                      attachment->value, .size = (size_t)(attachment->end - attachment->start)});
}

static Attachment *add_attachment(Mapping *mapping, char *start, size_t size)
{
    Attachment *attachment;
    while ((attachment = attachment_between(mapping, start, start + size))) {
        if (attachment->start == start && attachment->end == start + size)
            return attachment;
        /* acc_attach in C knows of a descriptor only its first word. */
        tdelete(attachment, &mapping->attachments, by_span);
        free(attachment);
    }
    attachment = acckiln_new(sizeof *attachment + size);
    attachment->start = start;
    attachment->end = start + size;
    if (!tsearch(attachment, &mapping->attachments, by_span))
        acckiln_out_of_memory();
    return attachment;
}

bool acckiln_attach_pointer(const Directive *directive, const Clause *clause)
{
    Mapping *mapping = acckiln_mapping_of_pointer(directive, clause);
    if (!mapping)
        return false;
    Attachment *attachment = add_attachment(mapping, clause->pointer, clause->pointer_size);
    void *target = acckiln_device_address(clause);
    char *rest = attachment->value + sizeof target;
    const char *host_rest = attachment->start + sizeof target;
    size_t rest_size = clause->pointer_size - sizeof target;
    if (attachment->count && memcmp(attachment->value, &target, sizeof target) == 0 &&
        memcmp(rest, host_rest, rest_size) == 0) {
        attachment->count++;
        return true;
    }
    memcpy(attachment->value, &target, sizeof target);
    memcpy(rest, host_rest, rest_size);
    attachment->count = 1;
    write_pointer(directive, mapping, attachment);
    return true;
}

void acckiln_detach_pointer(const Directive *directive, const Clause *clause, bool finalize)
{
    Mapping *mapping = acckiln_mapping_of_pointer(directive, clause);
    char *start = clause->pointer;
    Attachment *attachment = mapping ? attachment_between(mapping, start, start + 1) : NULL;
    if (!attachment || !attachment->count)
        return;
    attachment->count = finalize ? 0 : attachment->count - 1;
    if (attachment->count)
        return;
    memcpy(attachment->value, attachment->start, (size_t)(attachment->end - attachment->start));
    write_pointer(directive, mapping, attachment);
}
