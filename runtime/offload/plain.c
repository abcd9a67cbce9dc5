/* For the directives of a file that was compiled without --offload-arch, in a program that has a
 * device. Its data directives act as any others do. Its compute regions can only run on the host,
 * so the device lends them its data: the values are put in the host's variables for that time, and
 * afterwards the device gets the changes, and the host its own values back. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/offload/present.h"

#define PLAIN_FILE "this file was compiled without --offload-arch"

/* Its place here makes each program with a device link all that plain files call. */
_Atomic char acckiln_has_device_code;

/* Each has the mapping's span. */
struct Loan {
    char *host_values, *device_values;
    size_t borrowers; /* threads may be in regions at the same time */
};

struct Loans {
    Directive directive;
    Mappings mappings;
};

static size_t span_of(const Section *section)
{
    return (size_t)(section->end - section->start);
}

#define FOR_EACH_RUN(run, section)                                                                 \
    for (char *(run) = (section)->start; (run);                                                    \
         (run) = acckiln_section_next(section, (run) + (section)->run))

static char *save(const Section *section)
{
    char *values = acckiln_new(span_of(section));
    FOR_EACH_RUN(run, section)
    memcpy(values + (run - section->start), run, section->run);
    return values;
}

static bool has_values(const Section *section, const char *values)
{
    FOR_EACH_RUN(run, section)
    if (memcmp(values + (run - section->start), run, section->run) != 0)
        return false;
    return true;
}

/* A constant may be present too, and cannot be written even with what it has. */
static void restore(const Section *section, const char *values)
{
    if (has_values(section, values))
        return;
    FOR_EACH_RUN(run, section)
    memcpy(run, values + (run - section->start), section->run);
}

static Loan *new_loan(const Directive *directive, Mapping *mapping)
{
    const Section *section = &mapping->section;
    Loan *loan = acckiln_new(sizeof *loan);
    loan->host_values = save(section);
    if (mapping->attachments) {
        acckiln_transfer(directive, "", mapping, section, COPY_TO_HOST);
        acckiln_finish(directive);
        loan->device_values = save(section);
        return loan;
    }
    loan->device_values = acckiln_new(span_of(section));
    DeviceCopy copy = {COPY_TO_HOST, loan->device_values, shifted(section->start, mapping->shift),
                       .size = span_of(section)};
    acckiln_check(directive->site,
                  acckiln_device_copy(directive->accelerator->device, NULL, &copy));
    restore(section, loan->device_values);
    return loan;
}

static void end_loan(const Directive *directive, Mapping *mapping)
{
    Loan *loan = mapping->loan;
    if (mapping->is_listed) {
        if (!has_values(&mapping->section, loan->device_values))
            acckiln_transfer(directive, "", mapping, &mapping->section, COPY_TO_DEVICE);
        restore(&mapping->section, loan->host_values);
    }
    free(loan->host_values);
    free(loan->device_values);
    free(loan);
    mapping->loan = NULL;
}

static void add_mapping(Mapping *mapping, void *mappings)
{
    LIST_PUSH((Mappings *)mappings, mapping);
}

/* With the lock held. */
static Mappings find_mappings(const Directive *directive, bool reaches_all)
{
    Accelerator *accelerator = directive->accelerator;
    Mappings found = {0};
    acckiln_map_declared(directive->site, accelerator);
    if (reaches_all) {
        acckiln_for_each_mapping(accelerator, add_mapping, &found);
        return found;
    }
    FOR_EACH_CLAUSE (clause, directive) {
        Mappings parts = acckiln_parts(accelerator, &clause->section);
        for (size_t i = 0; i < parts.count; i++)
            LIST_PUSH(&found, parts.items[i]);
        free(parts.items);
    }
    return found;
}

Loans *acckiln_borrow(Directive *directive, int64_t reaches_all)
{
    static atomic_bool has_warned;
    if (!acckiln_start_actions(directive))
        return NULL;
    Mappings mappings = find_mappings(directive, reaches_all);
    for (size_t i = 0; i < mappings.count; i++) {
        Mapping *mapping = mappings.items[i];
        acckiln_await_users(directive->site, NULL, directive->accelerator, UINT64_MAX, UINT64_MAX);
        if (!mapping->loan)
            mapping->loan = new_loan(directive, mapping);
        mapping->loan->borrowers++;
        mapping->structured++;
    }
    pthread_mutex_unlock(&directive->accelerator->lock);
    if (!mappings.count)
        return NULL;
    if (!atomic_exchange(&has_warned, true))
        fprintf(stderr,
                "OpenACC warning at %s:%d: " PLAIN_FILE
                ", so its regions run on the host, and the device's data is copied for each\n",
                directive->site.name, directive->site.line);
    Loans *loans = acckiln_new(sizeof *loans);
    *loans = (Loans){*directive, mappings};
    return loans;
}

void acckiln_give_back(Loans *loans)
{
    const Directive *directive = &loans->directive;
    acckiln_device_doubt_current();
    pthread_mutex_lock(&directive->accelerator->lock);
    acckiln_drop_dead(directive->site, directive->accelerator);
    for (size_t i = 0; i < loans->mappings.count; i++) {
        Mapping *mapping = loans->mappings.items[i];
        if (!--mapping->loan->borrowers)
            end_loan(directive, mapping);
        if (!--mapping->structured && (!mapping->dynamic || !mapping->is_listed))
            acckiln_destroy(directive, mapping);
    }
    acckiln_finish(directive);
    pthread_mutex_unlock(&directive->accelerator->lock);
    free(loans->mappings.items);
    free(loans);
}

void acckiln_refuse_present(Directive *directive, int64_t always)
{
    if (!acckiln_start_actions(directive))
        return;
    Mappings mappings = find_mappings(directive, false);
    free(mappings.items);
    if (mappings.count || always)
        acckiln_fail(directive->site, "this directive needs the device's data, but " PLAIN_FILE);
    pthread_mutex_unlock(&directive->accelerator->lock);
}
