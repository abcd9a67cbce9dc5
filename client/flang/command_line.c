#include "client/flang/command_line.h"

#include "toolchain/source_flags.h"

/* In words; 0 for one that may matter to a compilation. */
static size_t link_option_size(const char *const words[])
{
    static const char *const flags[] = {"-shared", "-rdynamic", "-pie", "-no-pie", "-s", NULL};
    static const char *const prefixes[] = {"-l", "-L", "-Wl,", "-static", "-fuse-ld="};
    if (is_one_of(words[0], (const char *const[]){"-l", "-L", "-Xlinker", NULL}))
        return words[1] ? 2 : 0;
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (has_prefix(words[0], prefixes[i]))
            return 1;
    return !strchr("-@", *words[0]) || is_one_of(words[0], flags);
}

/* The service refuses `native`, so acckiln-remote spells it out. */
static bool read_flag(const char *const words[], SourceFlag *flag)
{
    if (!is_one_of(words[0],
                   (const char *const[]){"-march=native", "-mcpu=native", "-mtune=native", NULL}))
        return source_flag_read(words, flag);
    *flag = (SourceFlag){ROLE_OPTION, words[0], NULL, 1};
    return true;
}

/* Returns how many words it has taken. */
static size_t read_argument(CommandLine *command, const char *const words[])
{
    SourceFlag flag;
    if (!read_flag(words, &flag)) {
        size_t size = link_option_size(words);
        if (size) {
            command->for_link = words[0];
            return size;
        }
        if (!command->obstacle)
            command->obstacle = format("the argument '%s'", words[0]);
        size = words[1] && (is_forwarder(words[0]) || strcmp(words[0], "-x") == 0) ? 2 : 1;
        words_add_some(&command->code_options, words, size);
        return size;
    }
    if (flag.role == ROLE_SOURCE) {
        words_push(&command->sources, flag.value);
    } else if (flag.role == ROLE_OUTPUT) {
        command->output = flag.value;
    } else if (flag.role == ROLE_ACTION) {
        if (command->action && strcmp(command->action, flag.name) != 0)
            command->obstacle = "more than one of -c, -S and -E";
        command->action = flag.name;
    } else {
        command->has_rule |= flag.role == ROLE_RULE;
        words_add_some(&command->options, words, flag.size);
        if (flag.role != ROLE_RULE)
            words_add_some(&command->code_options, words, flag.size);
    }
    return flag.size;
}

CommandLine command_line_read(const Words *arguments)
{
    CommandLine command = {.arguments = arguments};
    for (size_t i = 0; i < arguments->count;)
        i += read_argument(&command, arguments->items + i);
    return command;
}

void command_line_free(CommandLine *command)
{
    words_free(&command->options);
    words_free(&command->code_options);
    words_free(&command->sources);
}
