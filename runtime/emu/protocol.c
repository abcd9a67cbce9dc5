#include "runtime/emu/protocol.h"

#include <errno.h>
#include <sys/socket.h>
#include <wchar.h>

bool acckiln_emu_send(int socket, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = send(socket, (const char *)bytes + done, size - done, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR)
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

bool acckiln_emu_receive(int socket, void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = recv(socket, (char *)bytes + done, size - done, 0);
        if (count == 0 || (count < 0 && errno != EINTR))
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

void acckiln_emu_poison(void *memory, size_t size)
{
    wmemset(memory, (wchar_t)EMU_POISON, size / sizeof(wchar_t));
}
