/* Compares the op tables with a list of what LLVM defines, read from the standard input. A line is
 * `!dialect.type`, `#dialect.attribute`, or an op and the names of its attributes.
 *
 * A complete dialect must have everything. In any dialect, an op that has a row must exist in LLVM
 * and have all its attributes, because the parser drops a property that it does not know. */
#include <stdio.h>

#include "core/ir/op_info.h"

static bool is_required(Str dialect)
{
    const DialectInfo *info = dialect_find(dialect);
    return info && info->complete;
}

/* Each of these returns the number of faults. */
static int check_kind(const char *name)
{
    Str dialect = {name + 1, strcspn(name + 1, ".")};
    if (!is_required(dialect) || str_is(dialect, "builtin") ||
        kind_find(name[0], dialect, str_from(dialect.data + dialect.size + 1)))
        return 0;
    printf("missing: %s\n", name);
    return 1;
}

static int check_op(const char *name, char **attrs, bool *listed)
{
    const OpInfo *info = op_info_find(str_from(name));
    if (!info && is_required((Str){name, strcspn(name, ".")})) {
        printf("missing: %s\n", name);
        return 1;
    }
    if (!info)
        return 0;
    listed[info->code] = true;
    int faults = 0;
    for (const char *attr; (attr = strtok_r(NULL, " \n", attrs));) {
        if (str_is(STR("operandSegmentSizes"), attr) ? info->traits >> TRAIT_SEGMENTS & 1
                                                     : attr_slot_index(info, str_from(attr)) >= 0)
            continue;
        printf("missing: attribute %s of %s\n", attr, name);
        faults++;
    }
    return faults;
}

int main(void)
{
    static bool listed[OP_COUNT];
    int faults = 0;
    for (char line[4096], *rest; fgets(line, sizeof line, stdin);) {
        const char *name = strtok_r(line, " \n", &rest);
        if (name)
            faults += strchr("!#", name[0]) ? check_kind(name) : check_op(name, &rest, listed);
    }
    for (int code = OP_UNKNOWN + 1; code < OP_COUNT; code++) {
        if (!listed[code] && op_infos[code].dialect != DIALECT_ACCKILN) {
            printf("not in LLVM: %s\n", op_infos[code].name.data);
            faults++;
        }
    }
    return faults != 0;
}
