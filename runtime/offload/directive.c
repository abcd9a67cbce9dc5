/* Takes down what compiled code says of a directive, and gives back its clauses' results. */
#include "runtime/offload/directive.h"

#include <limits.h>
#include <string.h>

#include "runtime/offload/present.h"
#include "runtime/offload/unit.h"

enum {
    /* flang's, after the dimensions: the derived type and one length parameter. */
    ADDENDUM_SIZE = 16,
};

_Static_assert(sizeof(Directive) <= 8 * DIRECTIVE_WORDS && sizeof(Clause) <= 8 * CLAUSE_WORDS &&
                   sizeof(SectionDimension) == 8 * DIMENSION_WORDS,
               "compiled code leaves room for the records");
_Static_assert(QUEUE_DEFAULT - acc_async_noval == 0 && QUEUE_NONE - acc_async_sync == 0 &&
                   TYPE_OF_CURRENT_DEVICE - acc_device_current == 0 &&
                   TYPE_OF_DEFAULT_DEVICE - acc_device_default == 0 &&
                   TYPE_OF_HOST - acc_device_host == 0 &&
                   TYPE_OF_CORES - acc_device_multicore == 0 &&
                   TYPE_OF_ACCELERATOR - acc_device_not_host == 0,
               "compiled code uses the API's values");

int64_t acckiln_offloads(const char *file, int64_t line)
{
    return !is_on_host(acckiln_selection((Site){file, (int)line}));
}

Directive acckiln_directive(Site site, Selection selection, int64_t async)
{
    Accelerator *accelerator = acckiln_accelerator(site, selection);
    return (Directive){site, accelerator, .queue = acckiln_queue(site, accelerator, async)};
}

void acckiln_begin(Directive *directive, const char *file, int64_t line, int64_t condition,
                   int64_t queue)
{
    Site site = {file, (int)line};
    *directive = condition ? acckiln_directive(site, acckiln_selection(site), queue)
                           : (Directive){.site = site};
}

/* Waiting */

static int narrow_number(int64_t number)
{
    return number < INT_MIN || number > INT_MAX ? INT_MAX : (int)number;
}

static Accelerator *awaited_device(const Directive *directive, int64_t number)
{
    if (!directive->accelerator || number == CURRENT_DEVICE_NUMBER)
        return directive->accelerator;
    Site site = directive->site;
    return acckiln_accelerator(
        site, acckiln_find_device(site, acc_device_current, narrow_number(number)));
}

void acckiln_wait_for(Directive *directive, int64_t device_number, int64_t queue)
{
    if (directive->accelerator)
        acckiln_await(directive->site, directive->queue, awaited_device(directive, device_number),
                      queue);
}

void acckiln_wait_for_all(Directive *directive, int64_t device_number)
{
    acckiln_await_all(directive->site, directive->queue, awaited_device(directive, device_number));
}

/* Clauses */

void acckiln_clause(Directive *directive, Clause *clause, const char *name, int64_t flags,
                    void *address, int64_t element_size)
{
    *clause = (Clause){
        .name = name,
        .flags = (uint32_t)flags,
        .base = address,
        .element_size = (size_t)element_size,
        .section = {address, .run = (size_t)element_size,
                    .dimensions = (SectionDimension *)(clause + 1)},
    };
    *(directive->last ? &directive->last->next : &directive->first) = clause;
    directive->last = clause;
}

void acckiln_dimension(Clause *clause, int64_t extent, int64_t byte_stride)
{
    clause->flags |= CLAUSE_IS_ARRAY;
    clause->section.dimensions[clause->section.rank++] = (SectionDimension){extent, byte_stride};
}

void acckiln_clause_on_array(Directive *directive, Clause *clause, const char *name, int64_t flags,
                             CFI_cdesc_t *descriptor, int64_t rank)
{
    acckiln_clause(directive, clause, name, flags, descriptor ? descriptor->base_addr : NULL,
                   descriptor ? (int64_t)descriptor->elem_len : 0);
    if (!descriptor)
        return;
    rank = descriptor->rank < rank ? descriptor->rank : rank;
    for (int i = 0; i < rank; i++)
        acckiln_dimension(clause, descriptor->dim[i].extent, descriptor->dim[i].sm);
    bool has_addendum = flags & CLAUSE_HAS_ADDENDUM && descriptor->extra & ADDENDUM_BIT;
    /* The addendum starts with the type. A module variable's clause has no flag for it. */
    if (descriptor->base_addr && descriptor->version == CFI_VERSION &&
        descriptor->type == CFI_type_struct && descriptor->extra & ADDENDUM_BIT &&
        descriptor->rank == rank) {
        const void *type;
        memcpy(&type, &descriptor->dim[rank], sizeof type);
        acckiln_note_type(type);
    }
    clause->pointer = descriptor;
    clause->pointer_size =
        (uint32_t)(offsetof(CFI_cdesc_t, dim) + (size_t)rank * sizeof(CFI_dim_t) +
                   (has_addendum ? ADDENDUM_SIZE : 0));
}

void acckiln_clause_on_pointer(Directive *directive, Clause *clause, const char *name,
                               int64_t flags, CFI_cdesc_t *descriptor, int64_t rank)
{
    acckiln_clause_on_array(directive, clause, name, flags | CLAUSE_ON_POINTER, descriptor, rank);
}

void acckiln_narrow(Clause *clause, int64_t dimension, int64_t first, int64_t last)
{
    Section *section = &clause->section;
    if (!section->start || dimension >= section->rank)
        return;
    clause->flags |= CLAUSE_IS_PART;
    section->start += first * section->dimensions[dimension].stride;
    section->dimensions[dimension].count = last < first ? 0 : last - first + 1;
}

/* An assumed-size array cannot be copied, so its first element must be present already. */
static void settle_unknown_size(Clause *clause)
{
    Section *section = &clause->section;
    if (!section->rank || section->dimensions[section->rank - 1].count >= 0)
        return;
    section->dimensions[section->rank - 1].count = 1;
    if (clause->flags & CLAUSE_ALLOCATES)
        clause->flags |= CLAUSE_REQUIRES;
    clause->flags &= ~(uint32_t)(CLAUSE_ALLOCATES | CLAUSE_COPIES_IN | CLAUSE_COPIES_OUT);
    clause->flags |= CLAUSE_TAKES_PART;
}

bool acckiln_start_actions(Directive *directive)
{
    Accelerator *accelerator = directive->accelerator;
    if (!accelerator)
        return false;
    FOR_EACH_CLAUSE (clause, directive) {
        settle_unknown_size(clause);
        acckiln_section_normalize(&clause->section);
    }
    pthread_mutex_lock(&accelerator->lock);
    directive->closings = accelerator->closings;
    acckiln_drop_dead(directive->site, accelerator);
    if (!acckiln_hears_frees)
        acckiln_map_declared(directive->site, accelerator);
    return true;
}

void acckiln_forget_allocation(const CFI_cdesc_t *descriptor)
{
    Section section = acckiln_section_of_allocation(descriptor);
    acckiln_forget(section.start, (int64_t)acckiln_section_size(&section));
}

/* Results */

void *acckiln_device_address(const Clause *clause)
{
    return shifted(clause->base, clause->shift);
}

CFI_cdesc_t *acckiln_device_descriptor(const Clause *clause, CFI_cdesc_t *copy)
{
    if (!clause->pointer)
        return NULL;
    memcpy(copy, clause->pointer, clause->pointer_size);
    copy->base_addr = acckiln_device_address(clause);
    return copy;
}

/* init, shutdown and set. They begin with a false condition, so that no device is opened. */

static bool find_named_device(const Directive *directive, int64_t type, int64_t number,
                              Selection *found)
{
    Site site = directive->site;
    int count = acckiln_count_devices(site, (acc_device_t)type);
    if (!count)
        return false;
    /* As with ACC_DEVICE_NUM, a program that numbers its GPUs still runs where there are fewer. */
    *found = acckiln_find_device(site, (acc_device_t)type,
                                 number == CURRENT_DEVICE_NUMBER ? CURRENT_DEVICE_NUMBER
                                 : number < 0                    ? DEFAULT_DEVICE_NUMBER
                                                                 : (int)(number % count));
    return true;
}

void acckiln_init(Directive *directive, int64_t type, int64_t number)
{
    Selection selection;
    if (!find_named_device(directive, type, number, &selection))
        return;
    acckiln_select(selection, true);
    acckiln_accelerator(directive->site, selection);
}

void acckiln_shutdown(Directive *directive, int64_t type, int64_t number)
{
    Selection selection;
    if (!find_named_device(directive, type, number, &selection))
        return;
    if (number == CURRENT_DEVICE_NUMBER)
        acckiln_close_all(directive->site, selection);
    else
        acckiln_close(directive->site, selection);
}

void acckiln_set_device(Directive *directive, int64_t type, int64_t number)
{
    Selection selection, gpu;
    if (!find_named_device(directive, type, number, &selection))
        return;
    /* With no type, the number is for every type. */
    if (type == TYPE_OF_CURRENT_DEVICE &&
        find_named_device(directive, acc_device_nvidia, number, &gpu))
        selection.number = gpu.number;
    acckiln_select(selection, number != CURRENT_DEVICE_NUMBER);
}

void acckiln_set_default_async(Directive *directive, int64_t queue)
{
    acckiln_choose_default_queue(directive->site, queue);
}
