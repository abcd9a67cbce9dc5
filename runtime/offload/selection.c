/* Which devices there are, and which is current. A program has only those that it has code for. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "runtime/offload/accelerator.h"
#include "runtime/offload/calls.h"
#include "runtime/offload/trace.h"

#define HOST_FILE "%s has directives, and was compiled without --offload-arch for a device"

const char *_Atomic acckiln_host_file_name;
static atomic_bool is_offered[DEVICE_EMULATED + 1], has_cores;

/* A thread that has made no choice follows the main thread's, and that the environment's. One that
 * is not yet made has the type acc_device_none. */
static _Thread_local Selection own_choice;
static _Atomic Selection main_choice, initial_choice;

void acckiln_offer(DeviceKind kind)
{
    if (!atomic_exchange(&is_offered[kind], true))
        initial_choice = (Selection){0};
}

void acckiln_offer_cores(void)
{
    if (!atomic_exchange(&has_cores, true))
        initial_choice = (Selection){0};
}

static int count_of_kind(DeviceKind kind)
{
    int count = is_offered[kind] && !acckiln_host_file_name ? acckiln_device_count(kind) : 0;
    return count < MAX_GPUS ? count : MAX_GPUS;
}

static acc_device_t best_accelerator(void)
{
    return count_of_kind(DEVICE_NVIDIA) || !is_offered[DEVICE_EMULATED] ? acc_device_nvidia
                                                                        : acc_device_not_host;
}

static int count_of_selection(Selection selection)
{
    if (selection.type == acc_device_radeon || selection.type == acc_device_none)
        return 0;
    if (selection.type == acc_device_multicore)
        return has_cores;
    return selection.type == acc_device_host ? 1 : count_of_kind(selection_kind(selection));
}

/* After count_of_selection has found none. */
static const char *why_none(Selection selection)
{
    if (selection.type == acc_device_multicore)
        return "no file of this program was compiled with --offload-arch=multicore";
    if (!is_offered[DEVICE_NVIDIA] && !is_offered[DEVICE_EMULATED])
        return has_cores ? "this program has no code for one"
                         : "this program runs only on the host";
    if (acckiln_host_file_name) {
        static _Thread_local char reason[512];
        snprintf(reason, sizeof reason, HOST_FILE, acckiln_host_file_name);
        return reason;
    }
    bool has_code = selection.type == acc_device_nvidia && is_offered[DEVICE_NVIDIA];
    return has_code ? acckiln_device_error() : "this program has no code for one";
}

/* The environment */

typedef struct Setting {
    const char *text;
    int size;
} Setting;

/* The variable's value without the white space around it, which the specification allows. */
static Setting read_variable(const char *name)
{
    const char *value = getenv(name);
    if (!value)
        value = "";
    while (isspace((unsigned char)*value))
        value++;
    size_t size = strlen(value);
    while (size && isspace((unsigned char)value[size - 1]))
        size--;
    return (Setting){value, (int)size};
}

static bool is_word(Setting setting, const char *word)
{
    return (size_t)setting.size == strlen(word) && !strncasecmp(setting.text, word, strlen(word));
}

int64_t acckiln_read_count(Site site, const char *name, int64_t least, int64_t most,
                           int64_t otherwise)
{
    Setting number = read_variable(name);
    if (!number.size)
        return otherwise;
    char *end;
    int64_t count = strtoll(number.text, &end, 10);
    if (end != number.text + number.size || count < least || count > most)
        acckiln_fail(site, "%s is '%.*s', not a number from %lld to %lld", name, number.size,
                     number.text, (long long)least, (long long)most);
    return count;
}

static acc_device_t type_from_environment(Site site)
{
    Setting name = read_variable("ACC_DEVICE_TYPE");
    Selection selection = {.type = acc_device_host};
    bool is_default = !name.size || is_word(name, "default");
    if (is_default || is_word(name, "not_host"))
        selection.type = best_accelerator();
    else if (is_word(name, "nvidia"))
        selection.type = acc_device_nvidia;
    else if (is_word(name, "emu"))
        selection.type = acc_device_not_host;
    else if (is_word(name, "multicore"))
        selection.type = acc_device_multicore;
    else if (!is_word(name, "host"))
        acckiln_fail(
            site,
            "ACC_DEVICE_TYPE is '%.*s', not host, multicore, not_host, nvidia, emu or default",
            name.size, name.text);
    if (count_of_selection(selection))
        return selection.type;
    if (!is_default)
        acckiln_fail(site, "ACC_DEVICE_TYPE is '%.*s', but there is no such device: %s", name.size,
                     name.text, why_none(selection));
    if (acckiln_host_file_name && (is_offered[DEVICE_NVIDIA] || is_offered[DEVICE_EMULATED]))
        fprintf(stderr, "OpenACC warning: the program runs on the host, because " HOST_FILE "\n",
                acckiln_host_file_name);
    return has_cores ? acc_device_multicore : acc_device_host;
}

/* Launchers set a number for each process, so those past the last device wrap around. */
static int number_from_environment(Site site, acc_device_t type)
{
    Setting number = read_variable("ACC_DEVICE_NUM");
    if (strspn(number.text, "0123456789") != (size_t)number.size)
        acckiln_fail(site, "ACC_DEVICE_NUM is '%.*s', which is not a device number", number.size,
                     number.text);
    int count = count_of_selection((Selection){.type = type});
    return count ? (int)(strtoul(number.text, NULL, 10) % (unsigned)count) : 0;
}

static void trace_initial(Site site, Selection selection)
{
    Setting name = read_variable("ACC_DEVICE_TYPE");
    char reason[1024] = "the program has code for it";
    if (name.size && !is_word(name, "default"))
        snprintf(reason, sizeof reason, "ACC_DEVICE_TYPE is '%.*s'", name.size, name.text);
    else if (selection.type != acc_device_nvidia)
        snprintf(reason, sizeof reason, "no GPU can be used: %s",
                 why_none((Selection){.type = acc_device_nvidia}));
    acckiln_trace_choice(site, selection, reason);
}

static Selection initial_selection(Site site)
{
    Selection selection = initial_choice;
    if (selection.type == acc_device_none) {
        selection.type = type_from_environment(site);
        selection.number = number_from_environment(site, selection.type);
        initial_choice = selection;
        trace_initial(site, selection);
    }
    return selection;
}

/* Choices */

static Selection latest_choice(void)
{
    return own_choice.type != acc_device_none ? own_choice : main_choice;
}

/* A library may be opened when it is too late to do without a device. */
void acckiln_note_host_file(const char *name)
{
    Selection chosen[] = {initial_choice, main_choice, own_choice};
    for (size_t i = 0; i < sizeof chosen / sizeof *chosen; i++)
        if (chosen[i].type != acc_device_none && !is_on_host(chosen[i]))
            acckiln_fail((Site){"a library's start", 0}, HOST_FILE, name);
    /* The library may be closed again. */
    static char first[256];
    if (!acckiln_host_file_name) {
        snprintf(first, sizeof first, "%s", name);
        acckiln_host_file_name = first;
    }
}

Selection acckiln_selection(Site site)
{
    Selection selection = latest_choice();
    return selection.type != acc_device_none ? selection : initial_selection(site);
}

void acckiln_select(Selection selection, bool is_named)
{
    Selection former = latest_choice();
    if (former.type != selection.type || selection_number(former) != selection_number(selection))
        acckiln_trace_choice((Site){"the runtime", 0}, selection, "the program has chosen it");
    own_choice = selection;
    if (gettid() == getpid())
        main_choice = selection;
    acckiln_device_doubt_current();
    /* A program that has named only the type may name another GPU next, and a context on the first
     * would stay behind. Libraries take that one by themselves. */
    if (is_named || selection.number)
        acckiln_make_current((Site){"the runtime", 0});
}

static acc_device_t exact_type(Site site, acc_device_t type)
{
    switch (type) {
    case acc_device_current:
        return acckiln_selection(site).type;
    case acc_device_default:
        return initial_selection(site).type;
    case acc_device_host:
        /* The cores go by this type too, so that a program can select the device that it was told
         * of. */
        if (!has_cores)
            return type;
        return is_on_host(acckiln_selection(site))   ? acckiln_selection(site).type
               : is_on_host(initial_selection(site)) ? initial_selection(site).type
                                                     : acc_device_multicore;
    case acc_device_not_host:
        /* The emulated device goes by this type, also where there is a GPU. */
        if (latest_choice().type == type || ((Selection)initial_choice).type == type)
            return type;
        return best_accelerator();
    default:
        return type;
    }
}

int acckiln_count_devices(Site site, acc_device_t type)
{
    bool is_type = type >= acc_device_current && type <= acc_device_multicore;
    return is_type ? count_of_selection((Selection){.type = exact_type(site, type)}) : 0;
}

/* Of a type that may have no device. */
static const char *name_of(acc_device_t type)
{
    return type == acc_device_nvidia      ? "nvidia"
           : type == acc_device_radeon    ? "radeon"
           : type == acc_device_multicore ? "multicore"
           : type == acc_device_none      ? "none"
                                          : "not_host";
}

Selection acckiln_find_device(Site site, acc_device_t type, int number)
{
    if (type < acc_device_current || type > acc_device_multicore)
        acckiln_fail(site, "%d is not a device type", (int)type);
    Selection latest = latest_choice();
    Selection found = {exact_type(site, type),
                       latest.type != acc_device_none ? latest.number : CURRENT_DEVICE_NUMBER};
    int count = count_of_selection(found);
    if (!count)
        acckiln_fail(site, "no device of type acc_device_%s: %s", name_of(type), why_none(found));
    if (number == DEFAULT_DEVICE_NUMBER)
        number = number_from_environment(site, found.type);
    if (number != CURRENT_DEVICE_NUMBER && (number < 0 || number >= count))
        acckiln_fail(site, "no device number %d: the last of its type is number %d", number,
                     count - 1);
    if (found.type == acc_device_nvidia && number != CURRENT_DEVICE_NUMBER)
        found.number = number;
    else if (found.type == acc_device_nvidia && found.number == CURRENT_DEVICE_NUMBER)
        found.number = number_from_environment(site, found.type);
    return found;
}

void acckiln_use_cores(void)
{
    acckiln_select(acckiln_find_device(THIS_ROUTINE, acc_device_multicore, CURRENT_DEVICE_NUMBER),
                   false);
}
