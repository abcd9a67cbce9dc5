/* Preloaded into flang, this makes its working directory read as DIRECTORY_VARIABLE. flang puts
 * that before every relative name in locations, messages of the runtime and debug information, and
 * has no option to change it. */
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "toolchain/source_job.h"

char *getcwd(char *buffer, size_t size)
{
    const char *directory = getenv(DIRECTORY_VARIABLE);
    if (directory && !buffer)
        return strdup(directory);
    if (directory && strlen(directory) < size)
        return memcpy(buffer, directory, strlen(directory) + 1);
    errno = directory ? ERANGE : ENOENT;
    return NULL;
}
