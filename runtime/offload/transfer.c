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
    const MappedStorage *target; /* only compared: it may have been freed */
    const char *host_target;
    char value[]; /* what the device has */
} Attachment;

typedef struct Transfer {
    const Directive *directive;
    const Mapping *mapping;
    CopyKind kind;
    intptr_t distance; /* of a copy on the device */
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

void acckiln_finish(const Directive *directive)
{
    if (!directive->queue)
        acckiln_check(directive->site, acckiln_device_finish(directive->accelerator->device));
}

static void copy(const Directive *directive, DeviceCopy request)
{
    acckiln_check(directive->site,
                  acckiln_device_start_copy(directive->accelerator->device,
                                            queue_handle(directive->queue), &request));
}

static void copy_runs(const Transfer *transfer, char *host, size_t size, int rank,
                      const SectionDimension *dimensions)
{
    char *device = shifted(host, transfer->mapping->shift);
    char *to = transfer->kind == COPY_TO_HOST ? host : shifted(device, transfer->distance);
    bool is_from_host = transfer->kind != COPY_TO_HOST && transfer->kind != COPY_ON_DEVICE;
    DeviceCopy request = {
        .kind = transfer->kind, .to = to, .from = is_from_host ? host : device, .size = size};
    for (int i = 0; i < rank; i++) {
        request.counts[i] = (size_t)dimensions[i].count;
        request.to_pitches[i] = request.from_pitches[i] = (size_t)dimensions[i].stride;
    }
    copy(transfer->directive, request);
}

static void copy_around_pointers(const Transfer *transfer, char *start, char *end)
{
    if (start >= end)
        return;
    const Attachment *pointer = attachment_between(transfer->mapping, start, end);
    if (!pointer) {
        copy_runs(transfer, start, (size_t)(end - start), 0, NULL);
        return;
    }
    copy_around_pointers(transfer, start, pointer->start);
    if (!pointer->count && transfer->kind != COPY_TO_HOST) {
        char *first = start > pointer->start ? start : pointer->start;
        char *last = end < pointer->end ? end : pointer->end;
        copy_runs(transfer, first, (size_t)(last - first), 0, NULL);
    }
    copy_around_pointers(transfer, pointer->end, end);
}

static void copy_dimensions(const Transfer *transfer, const Section *section, int rank, char *start)
{
    bool skips_pointers = transfer->mapping->attachments && transfer->kind != COPY_ON_DEVICE;
    if (rank <= COPY_RANK && !skips_pointers)
        copy_runs(transfer, start, section->run, rank, section->dimensions);
    else if (!rank)
        copy_around_pointers(transfer, start, start + section->run);
    else
        for (int64_t i = 0; i < section->dimensions[rank - 1].count; i++)
            copy_dimensions(transfer, section, rank - 1,
                            start + i * section->dimensions[rank - 1].stride);
}

void acckiln_transfer(const Directive *directive, const char *name, Mapping *mapping,
                      const Section *section, CopyKind kind)
{
    uint64_t start = acckiln_trace_start();
    copy_dimensions(&(Transfer){directive, mapping, kind, 0}, section, section->rank,
                    section->start);
    note_use(directive, mapping);
    if (!start)
        return;
    acckiln_finish(directive); /* so that the time is this copy's */
    acckiln_trace(&(Event){directive->site, kind == COPY_TO_HOST ? EVENT_DOWNLOAD : EVENT_UPLOAD,
                           name, directive->queue, start, .bytes = acckiln_section_size(section)});
}

/* Another mapping may lie in its gaps, on either side. */
void acckiln_copy_on_device(const Directive *directive, const Mapping *mapping, intptr_t distance)
{
    const Section *section = &mapping->section;
    copy_dimensions(&(Transfer){directive, mapping, COPY_ON_DEVICE, distance}, section,
                    section->rank, section->start);
}

/* Only a start comes from the host: the device doubles that. */
static void zero_bytes(const Directive *directive, char *device, size_t size)
{
    static const char zeros[4096];
    size_t done = size < sizeof zeros ? size : sizeof zeros;
    copy(directive, (DeviceCopy){COPY_VALUE_TO_DEVICE, device, zeros, .size = done});
    for (; done < size; done *= 2)
        copy(directive, (DeviceCopy){COPY_ON_DEVICE, device + done, device,
                                     .size = done < size - done ? done : size - done});
}

void acckiln_zero(const Directive *directive, const Mapping *mapping, const Section *section)
{
    for (char *run = section->start; run; run = acckiln_section_next(section, run + section->run))
        zero_bytes(directive, shifted(run, mapping->shift), section->run);
}

/* Pointers */

/* NULL unless the clause's pointer is itself present. */
static Mapping *mapping_of_pointer(const Directive *directive, const Clause *clause)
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
    Mapping *mapping = mapping_of_pointer(directive, clause);
    if (!mapping)
        return false;
    Attachment *attachment = add_attachment(mapping, clause->pointer, clause->pointer_size);
    /* The clauses that stand for a split one follow it. */
    const Clause *holder = clause;
    while (clause->flags & CLAUSE_IS_SPLIT && !holder->mapping)
        holder = holder->next;
    attachment->target = holder->mapping ? holder->mapping->storage : NULL;
    attachment->host_target = clause->base;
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

/* NULL unless the clause's pointer is attached. */
static Attachment *attachment_of(const Mapping *mapping, const Clause *clause)
{
    char *start = clause->pointer;
    Attachment *attachment = mapping ? attachment_between(mapping, start, start + 1) : NULL;
    return attachment && attachment->count ? attachment : NULL;
}

bool acckiln_is_attached_elsewhere(const Directive *directive, const Clause *clause)
{
    const Attachment *attachment = attachment_of(mapping_of_pointer(directive, clause), clause);
    return attachment && attachment->host_target == clause->base &&
           attachment->target != clause->mapping->storage;
}

typedef struct Redirection {
    const Directive *directive;
    const MappedStorage *from, *to;
    intptr_t distance;
    Mapping *mapping;
} Redirection;

static void redirect_pointer(const void *node, VISIT order, void *argument)
{
    const Redirection *redirection = argument;
    Attachment *attachment = *(Attachment *const *)node;
    if ((order != leaf && order != postorder) || !attachment->count ||
        attachment->target != redirection->from)
        return;
    void *address;
    memcpy(&address, attachment->value, sizeof address);
    address = shifted(address, redirection->distance);
    memcpy(attachment->value, &address, sizeof address);
    attachment->target = redirection->to;
    write_pointer(redirection->directive, redirection->mapping, attachment);
}

static void redirect_pointers_in(Mapping *mapping, void *argument)
{
    ((Redirection *)argument)->mapping = mapping;
    twalk_r(mapping->attachments, redirect_pointer, argument);
}

void acckiln_redirect_pointers(const Directive *directive, const MappedStorage *from,
                               const MappedStorage *to, intptr_t distance)
{
    acckiln_for_each_mapping(directive->accelerator, redirect_pointers_in,
                             &(Redirection){directive, from, to, distance, NULL});
}

void acckiln_detach_pointer(const Directive *directive, const Clause *clause, bool finalize)
{
    Mapping *mapping = mapping_of_pointer(directive, clause);
    Attachment *attachment = attachment_of(mapping, clause);
    if (!attachment)
        return;
    attachment->count = finalize ? 0 : attachment->count - 1;
    if (attachment->count)
        return;
    memcpy(attachment->value, attachment->start, (size_t)(attachment->end - attachment->start));
    write_pointer(directive, mapping, attachment);
}
