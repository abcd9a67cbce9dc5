/* The emulated device's memory is a file, which by default only the emulator maps. So a device
 * address faults on the host, as a host address does on the device. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "runtime/device/emulated/emulator.h"

enum {
    /* Smaller allocations share a region of this size. As much is left unmapped between regions. */
    REGION = 1 << 20,
    CHUNK = 64 << 10,
};

size_t acckiln_emulator_capacity(void)
{
    return (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
}

static bool is_in_file(const void *address)
{
    return (uintptr_t)address - EMU_MEMORY_START < EMU_MEMORY_SPAN;
}

static off_t offset_of(const void *address)
{
    return (off_t)((uintptr_t)address - EMU_MEMORY_START);
}

static bool map_on_host(const Emulator *emulator, void *address, size_t size)
{
    return mmap(address, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED_NOREPLACE,
                emulator->memory, offset_of(address)) == address ||
           acckiln_device_fail("cannot map the emulated device's memory: %s", strerror(errno));
}

/* Returns 0 on failure. */
static uint64_t map_region(Emulator *emulator, size_t size, bool on_host_too)
{
    uint64_t start = emulator->next_address + REGION;
    uint64_t end = start + (size + REGION - 1) / REGION * REGION;
    if (end > EMU_MEMORY_START + EMU_MEMORY_SPAN)
        return acckiln_device_fail("the emulated device has run out of addresses");
    if (ftruncate(emulator->memory, (off_t)(end - EMU_MEMORY_START)) != 0)
        return acckiln_device_fail("%s", strerror(errno));
    EmuRequest request = {.command = EMU_MAP, .target = start, .length = size};
    if (!acckiln_emulator_ask(emulator, request, NULL, NULL, NULL))
        return 0;
    emulator->next_address = end;
    return !on_host_too || map_on_host(emulator, emulated_pointer(start), size) ? start : 0;
}

static uint64_t place(Emulator *emulator, size_t size)
{
    if (size > emulator->base.properties.memory - emulator->allocated)
        return acckiln_device_fail("out of memory");
    if (size >= REGION)
        return map_region(emulator, size, emulator->lets_host_in);
    if (size > emulator->small_end - emulator->next_small) {
        uint64_t start = map_region(emulator, REGION, emulator->lets_host_in);
        if (!start)
            return 0;
        emulator->next_small = start;
        emulator->small_end = start + REGION;
    }
    emulator->next_small += size;
    return emulator->next_small - size;
}

void *acckiln_emulator_allocate(Device *device, size_t size)
{
    Emulator *emulator = lock_emulator(device);
    uint64_t address = place(emulator, size);
    emulator->allocated += address ? size : 0;
    unlock_emulator(emulator, true);
    return emulated_pointer(address);
}

void *acckiln_emulator_allocate_shared(Device *device, size_t size)
{
    Emulator *emulator = lock_emulator(device);
    uint64_t address = map_region(emulator, emulator->shared_size = size, true);
    unlock_emulator(emulator, true);
    return emulated_pointer(address);
}

void acckiln_emulator_release(Device *device, void *address, size_t size)
{
    Emulator *emulator = lock_emulator(device);
    emulator->allocated -= size;
    fallocate(emulator->memory, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, offset_of(address),
              (off_t)size);
    EmuRequest request = {.command = EMU_UNMAP, .target = (uintptr_t)address, .length = size};
    if (size >= REGION)
        acckiln_emulator_ask(emulator, request, NULL, NULL, NULL);
    if (size >= REGION && emulator->lets_host_in)
        munmap(address, size);
    unlock_emulator(emulator, true);
}

bool acckiln_emulator_free_memory(Device *device, size_t *size)
{
    Emulator *emulator = lock_emulator(device);
    *size = device->properties.memory - emulator->allocated;
    return unlock_emulator(emulator, true);
}

static bool transfer_file(int file, char *host, const void *address, size_t size, bool to_device)
{
    for (size_t done = 0; done < size;) {
        off_t offset = offset_of(address) + (off_t)done;
        ssize_t count = to_device ? pwrite(file, host + done, size - done, offset)
                                  : pread(file, host + done, size - done, offset);
        if (count <= 0)
            return acckiln_device_fail("cannot copy %zu bytes %s the host's address %p: %s", size,
                                       to_device ? "from" : "to", (void *)host, strerror(errno));
        done += (size_t)count;
    }
    return true;
}

bool acckiln_emulator_spoil(Device *device, void *address, size_t size)
{
    uint32_t poison[CHUNK / sizeof(uint32_t)];
    acckiln_emu_poison(poison, size < CHUNK ? size : CHUNK);
    for (size_t done = 0; done < size; done += CHUNK)
        if (!transfer_file(((Emulator *)device)->memory, (char *)poison, (char *)address + done,
                           size - done < CHUNK ? size - done : CHUNK, true))
            return false;
    return true;
}

/* A module's variables and a kernel's own allocations are not in the file. */
static bool transfer(Emulator *emulator, char *host, const void *address, size_t size,
                     bool to_device)
{
    if (is_in_file(address))
        return transfer_file(emulator->memory, host, address, size, to_device);
    EmuRequest request = {.command = to_device ? EMU_WRITE : EMU_READ,
                          .target = (uintptr_t)address,
                          .length = to_device ? 0 : size,
                          .size = to_device ? size : 0};
    return acckiln_emulator_ask(emulator, request, host, NULL, host);
}

static bool copy_row(Emulator *emulator, CopyKind kind, char *to, const char *from, size_t size)
{
    if (kind == COPY_TO_DEVICE || kind == COPY_VALUE_TO_DEVICE)
        return transfer(emulator, (char *)from, to, size, true);
    if (kind == COPY_TO_HOST)
        return transfer(emulator, to, from, size, false);
    char buffer[CHUNK];
    for (size_t done = 0; done < size; done += CHUNK) {
        size_t part = size - done < CHUNK ? size - done : CHUNK;
        if (!transfer(emulator, buffer, from + done, part, false) ||
            !transfer(emulator, buffer, to + done, part, true))
            return false;
    }
    return true;
}

bool acckiln_emulator_copy_now(Emulator *emulator, const LaidOutCopy *copy)
{
    if (emulator->fault[0])
        return acckiln_device_fail("%s", emulator->fault);
    for (size_t byte = 0; byte < layout_bytes(&copy->to); byte += copy->to.size)
        if (!copy_row(emulator, copy->kind, layout_address(&copy->to, byte),
                      layout_address(&copy->from, byte), copy->to.size))
            return false;
    return true;
}

static bool check_range(Device *device, const CopyLayout *layout)
{
    size_t span = layout_span(layout);
    return !is_in_file(layout->start) || acckiln_pool_holds(device, layout->start, span) ||
           acckiln_device_fail("the %zu bytes at %p are not within an allocation on the device",
                               span, (void *)layout->start);
}

bool acckiln_emulator_check_copy(Device *device, const LaidOutCopy *copy)
{
    bool reads_device = copy->kind == COPY_TO_HOST || copy->kind == COPY_ON_DEVICE;
    return (copy->kind == COPY_TO_HOST || check_range(device, &copy->to)) &&
           (!reads_device || check_range(device, &copy->from));
}
