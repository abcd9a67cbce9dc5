#include "runtime/emu/protocol.h"

#include <errno.h>
#include <sys/socket.h>
#include <wchar.h>

/* In one call where they fit, so that the other process wakes once. */
bool acckiln_emu_send(int socket, const void *head, size_t head_size, const void *bytes,
                      size_t size)
{
    struct iovec parts[] = {{(void *)head, head_size}, {(void *)bytes, size}};
    while (parts[0].iov_len + parts[1].iov_len > 0) {
        ssize_t count =
            sendmsg(socket, &(struct msghdr){.msg_iov = parts, .msg_iovlen = 2}, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR)
            return false;
        for (struct iovec *part = parts; part < parts + 2 && count > 0; part++) {
            size_t sent = (size_t)count < part->iov_len ? (size_t)count : part->iov_len;
            *part = (struct iovec){(char *)part->iov_base + sent, part->iov_len - sent};
            count -= (ssize_t)sent;
        }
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
