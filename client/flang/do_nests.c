#include "client/flang/do_nests.h"

#include <ctype.h>
#include <stdlib.h>

#include "client/flang/support.h"

enum {
    MAX_LOOPS = 256
};

typedef enum StatementKind {
    STATEMENT_IDLE,
    STATEMENT_DO,
    STATEMENT_CONCURRENT,
    STATEMENT_END_DO,
    STATEMENT_OTHER,
} StatementKind;

typedef struct Statement {
    StatementKind kind;
    unsigned long label, last; /* its own, and that of a DO's last statement; or 0 */
} Statement;

static const char *past_string(const char *at)
{
    const char *close = strchr(at + 1, *at);
    return close ? close + 1 : at + strlen(at);
}

const char *past_parentheses(const char *at)
{
    for (int depth = 0; *at;) {
        depth += (*at == '(') - (*at == ')');
        at = *at == '"' || *at == '\'' ? past_string(at) : at + 1;
        if (!depth)
            break;
    }
    return at;
}

/* Copies the next statement in small letters, without blanks and strings, and with `(` for all that
 * is in parentheses. Returns the rest of the line. */
static const char *squeeze(const char *at, char *out)
{
    while (*at && *at != ';') {
        if (!strchr(" \t\"'", *at))
            *out++ = (char)tolower((unsigned char)*at);
        at = *at == '(' ? past_parentheses(at) : strchr("\"'", *at) ? past_string(at) : at + 1;
    }
    *out = '\0';
    return at + (*at != '\0');
}

/* Blanks mean nothing in fixed form, so only a comma tells `do10i=1,9` from an assignment. */
static Statement classify(char *text)
{
    Statement statement = {STATEMENT_OTHER, strtoul(text, &text, 10), 0};
    size_t name = strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789_$");
    if (text[name] == ':' && text[name + 1] != ':')
        text += name + 1;
    const char *equals = strchr(text, '=');
    if (!*text || strcmp(text, "continue") == 0) {
        statement.kind = STATEMENT_IDLE;
    } else if (has_prefix(text, "enddo") && !equals) {
        statement.kind = STATEMENT_END_DO;
    } else if (has_prefix(text, "do") && !strchr(text, ':')) {
        statement.last = isdigit((unsigned char)text[2]) ? strtoul(text + 2, NULL, 10) : 0;
        text += 2 + strspn(text + 2, "0123456789,");
        if (equals ? strchr(equals, ',') != NULL : !*text || has_prefix(text, "while("))
            statement.kind = STATEMENT_DO;
        else if (!equals && has_prefix(text, "concurrent("))
            statement.kind = STATEMENT_CONCURRENT;
    }
    return statement;
}

typedef struct Nest {
    unsigned long last[MAX_LOOPS]; /* of each loop that is open */
    size_t open, deepest;
    size_t loosest; /* the fewest loops around a statement, or around a second inner loop */
    bool has_ended;
} Nest;

static void take_statement(Nest *nest, Statement statement)
{
    bool begins = statement.kind == STATEMENT_DO || statement.kind == STATEMENT_CONCURRENT;
    if ((statement.kind == STATEMENT_OTHER || (begins && nest->open < nest->deepest)) &&
        nest->open < nest->loosest)
        nest->loosest = nest->open;
    /* One DO CONCURRENT may stand for all the loops that a clause counts. */
    if (statement.kind == STATEMENT_CONCURRENT && !nest->open)
        nest->has_ended = true;
    if (begins && nest->open < MAX_LOOPS)
        nest->last[nest->open++] = statement.last;
    if (nest->open > nest->deepest)
        nest->deepest = nest->open;
    if (statement.kind == STATEMENT_END_DO && nest->open && !nest->last[nest->open - 1])
        nest->open--;
    while (statement.label && nest->open && nest->last[nest->open - 1] == statement.label)
        nest->open--;
    nest->has_ended |= !nest->open && (nest->deepest || statement.kind != STATEMENT_IDLE);
}

bool nest_is_tight(const char *const lines[], size_t depth)
{
    Nest nest = {.loosest = MAX_LOOPS};
    for (; *lines && !nest.has_ended; lines++) {
        const char *rest = *lines + strspn(*lines, " ");
        /* OpenMP's conditional statements. */
        rest += has_prefix(rest, "!$ ") ? strlen("!$ ") : 0;
        if (strchr("!#", *rest))
            continue;
        char *text = malloc(strlen(rest) + 1);
        if (!text)
            die("out of memory");
        while (*rest && !nest.has_ended) {
            rest = squeeze(rest, text);
            take_statement(&nest, classify(text));
        }
        free(text);
    }
    /* flang reports a nest that is too shallow. */
    return depth > nest.deepest || nest.loosest >= (depth == ANY_DEPTH ? nest.deepest : depth);
}
