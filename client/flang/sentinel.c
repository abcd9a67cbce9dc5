#include "client/flang/sentinel.h"

#include <strings.h>

#include "client/flang/front_end.h"
#include "client/flang/include_lines.h"
#include "client/flang/offload_options.h"

/* Whether the word, which is in lower case, occurs in any case. */
static bool has_word(Str text, const char *word)
{
    size_t size = strlen(word);
    for (size_t i = 0; i + size <= text.size; i++)
        if ((text.data[i] | ' ') == *word && strncasecmp(text.data + i, word, size) == 0)
            return true;
    return false;
}

/* "$acc" follows a comment character in a directive, "@acc" in a conditional line. */
static bool has_sentinel(Str text)
{
    for (size_t i = 0; i + 4 <= text.size; i++)
        if ((text.data[i] == '$' || text.data[i] == '@') &&
            strncasecmp(text.data + i + 1, "acc", 3) == 0)
            return true;
    return false;
}

/* What comes before a string or a comment, where no statement can start after those. In the sixth
 * column they may mark a continuation. */
static Str leading_code(Str line)
{
    Str rest = line;
    if (memchr(line.data, ';', line.size) || consume_word(&rest, "#"))
        return line;
    consume_word(&rest, "!$");
    const char *at = rest.data, *end = rest.data + rest.size;
    while (at < end && (at == line.data + 5 || !strchr("!'\"", *at)))
        at++;
    return str_between(rest.data, at);
}

/* A file that only calls the API must still tell the runtime which devices it is built for. A DO
 * CONCURRENT becomes a kernel, or gets a warning. */
static bool concerns_devices(Str text)
{
    for (Str name; text.size;) {
        Str line = str_take_until(&text, '\n');
        Str code = read_include_line(line, &name) == INCLUDES_NAME ? line : leading_code(line);
        if (has_word(code, "openacc") || has_word(code, "accel_lib") ||
            has_word(code, "concurrent"))
            return true;
    }
    return false;
}

bool may_use_openacc(const Job *job, const SourceFiles *files)
{
    for (size_t i = 0; i < job->options.count; i++)
        if (has_sentinel(str_from(job->options.items[i])))
            return true;
    for (const SourceFile *file = files->items; file < files->items + files->count; file++)
        if (has_sentinel(file->text) || (is_offloading() && concerns_devices(file->text)))
            return true;
    return files->is_partial || has_faults_without_directives(job);
}
