#include "client/flang/repair/messages.h"

#include <ctype.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define UNFINISHED "not yet implemented: "

/* By what flang says when it gives up. */
static const struct {
    const char *symptom, *advice;
} failures[] = {
    {"boxchar", "a string of assumed length in this directive; copy it to a string of constant "
                "length, and name that"},
    {"private-like recipe", "a private copy of this variable; declare it in a BLOCK inside the "
                            "construct instead"},
    {"privatizing", "a private copy of this variable; declare it in a BLOCK inside the construct "
                    "instead"},
    {"null operand", "this directive in a procedure with ENTRY; use a data construct after each "
                     "ENTRY, or make each a procedure of its own"},
    {"reduction", "a reduction of this variable; reduce into a plain local variable, and assign "
                  "that after the construct"},
    {"'fir.store' op store value", "this clause; to reduce a logical array, name a local one that "
                                   "starts at 1, and assign that after the construct"},
    {"reference to block defined in another region",
     "a branch into or out of an OpenACC construct; set a flag, and branch after the construct"},
    {"successors", "a branch into or out of an OpenACC construct; set a flag, and branch after the "
                   "construct"},
};

static const char general_advice[] =
    "name only plain variables and their sections in clauses, and move the construct's other "
    "statements into a procedure with a routine directive";

/* The passes tell variables apart by their unique names, such as _QFmainEx. One that gets its own
 * name back gets the number of a BLOCK, before the E, that no other has. */
void write_with_own_names(Str text, int file)
{
    FILE *stream = fdopen(dup(file), "w");
    const char *at = text.data, *end = at + text.size;
    for (const char *ending;
         stream && (ending = memmem(at, (size_t)(end - at), MADE_UP, strlen(MADE_UP)));) {
        const char *number = ending + strlen(MADE_UP), *after = number, *name = ending;
        while (after < end && isdigit((unsigned char)*after))
            after++;
        while (name > at && (islower((unsigned char)name[-1]) || isdigit((unsigned char)name[-1]) ||
                             name[-1] == '_' || name[-1] == '$'))
            name--;
        const char *block = name > at && name[-1] == 'E' ? name - 1 : ending;
        fwrite(at, 1, (size_t)(block - at), stream);
        if (block != ending)
            fprintf(stream, "B90000%.*s", (int)(after - number), number);
        fwrite(block, 1, (size_t)((after == number ? after : ending) - block), stream);
        at = after;
    }
    if (!stream || fwrite(at, 1, (size_t)(end - at), stream) != (size_t)(end - at) ||
        fclose(stream) != 0)
        die("cannot write flang's output");
}

/* The start of the line with which flang begins to fail inside, or the end of the messages. */
static const char *find_failure(const char *messages)
{
    static const char *const signs[] = {"error: loc(",   UNFINISHED,   "fatal internal error",
                                        "PLEASE submit", "LLVM ERROR", "error: verification of"};
    for (const char *line = messages, *end;; line = end + (*end != '\0')) {
        end = strchrnul(line, '\n');
        bool quotes_source = *line == ' ';
        for (size_t i = 0; i < COUNT_OF(signs) && !quotes_source; i++)
            if (str_contains(str_between(line, end), str_from(signs[i])))
                return line;
        if (!*line)
            return line;
    }
}

/* Takes the first `"FILE":LINE:COLUMN` of a line, or its leading `FILE:LINE:COLUMN: `. */
static bool find_position(const char *line, bool is_quoted, SourcePosition *position)
{
    regex_t pattern;
    regmatch_t groups[5];
    if (regcomp(&pattern,
                is_quoted ? "(\")([^\"\n]*)\":([0-9]+):([0-9]+)"
                          : "^(\033[[0-9;]*m)*([^ \033\n][^\033\n]*):([0-9]+):([0-9]+): ",
                REG_EXTENDED) != 0)
        die("out of memory");
    bool found = regexec(&pattern, line, COUNT_OF(groups), groups, 0) == 0;
    regfree(&pattern);
    if (found)
        *position = (SourcePosition){
            format("%.*s", (int)(groups[2].rm_eo - groups[2].rm_so), line + groups[2].rm_so),
            (unsigned)strtoul(line + groups[3].rm_so, NULL, 10),
            (unsigned)strtoul(line + groups[4].rm_so, NULL, 10)};
    return found;
}

static const char *first_line(const char *text)
{
    return format("%.*s", (int)strcspn(text, "\n"), text);
}

bool has_failed_inside(const char *messages)
{
    return *find_failure(messages);
}

bool is_unlocated_crash(const char *messages)
{
    const char *failure = find_failure(messages);
    return *failure && !find_position(first_line(failure), true, &(SourcePosition){0});
}

static const char *explain(const char *failure, bool is_of_directive)
{
    for (size_t i = 0; i < COUNT_OF(failures); i++)
        if (strstr(failure, failures[i].symptom))
            return failures[i].advice;
    const char *feature = strstr(failure, UNFINISHED);
    if (feature)
        return format("this (%s); %s", feature + strlen(UNFINISHED),
                      strcasestr(failure, "OpenACC") ? general_advice : "write it another way");
    return is_of_directive ? format("this construct; %s", general_advice)
                           : "this file, even without its directives; split it to find the "
                             "procedure at fault, and write that another way";
}

static void print(const char *text)
{
    write_with_own_names(str_from(text), STDERR_FILENO);
}

void print_messages(const char *messages, const Original *original, const char *input,
                    const Statement *culprit)
{
    const char *failure = find_failure(messages);
    Str quoted = {0}; /* what the line after a message should show */
    for (const char *at = messages; at < failure; at += strcspn(at, "\n") + 1) {
        const char *line = first_line(at), *name = strrchr(line, ' ');
        SourcePosition position;
        if (quoted.data && has_prefix(line, "  "))
            line = format("  %.*s", STR_ARGS(quoted));
        else if (name && strcmp(name, " -") == 0 && strstr(line, "error: "))
            line = format("%.*s %s", (int)(name - line), line, input);
        quoted = find_position(line, false, &position)
                     ? original_line(original, str_from(position.file), position.line)
                     : (Str){0};
        if (*line || at + 1 != failure)
            print(format("%s\n", line));
    }
    if (!*failure)
        return;
    SourcePosition position = culprit ? culprit->position : (SourcePosition){input, 1, 1};
    failure = first_line(failure);
    bool is_located = find_position(failure, true, &position);
    print(format("%s:%u:%u: error: flang cannot compile %s\n", position.file, position.line,
                 position.column, explain(failure, is_located || culprit)));
}
