# Takes `cuobjdump -res-usage` and `nvdisasm -c`, and prints a line for each pair of kernels.
# The cost of an element is that of the cheapest innermost loop with the instruction that marks one,
# or of the whole kernel if no loop has it. So our code before the loop is left out.

# Each element takes `each` of the instructions that match `mark`. If we load it in a loop of its
# own, `loads` marks that one.
function pair(title, ours, twin, mark, each, loads) {
    titles[++pairs] = title
    names[pairs, 1] = ours
    names[pairs, 2] = twin
    marks[pairs] = mark
    eaches[pairs] = each
    load_marks[pairs] = loads
}

function named(pattern,    name) {
    for (name in size)
        if (name ~ pattern)
            return name
    print "no kernel matches " pattern >"/dev/stderr"
    exit 1
}

function count(name, first, last, pattern,    found) {
    for (; first <= last; first++)
        found += code[name, first] ~ pattern
    return found
}

function cost(name, mark, each,    i, first, last, found, least) {
    for (i = 1; i <= loops[name]; i++) {
        first = firsts[name, i]
        last = lasts[name, i]
        found = count(name, first, last, mark)
        if (found && (!least || (last - first + 1) / found < least))
            least = (last - first + 1) / found
    }
    return each * (least ? least : size[name] / count(name, 1, size[name], mark))
}

# In percent of 64 warps, which share 65,536 registers in four quarters.
function occupancy(name,    warps) {
    if (!registers[name])
        return "-"
    warps = 4 * int(512 / (8 * int((registers[name] + 7) / 8)))
    return int(100 * (warps < 64 ? warps : 64) / 64)
}

BEGIN {
    for (i = split("dummy allocatable", forms); i; i--) {
        pair("triad, " forms[i], "triad_" forms[i], "^_Z5triad", "^STG", 1)
        pair("dot, " forms[i], "dot_" forms[i], "^_Z3dot", "^LDG", 2)
        pair("stencil, " forms[i], "stencil_" forms[i], "^_Z7stencil", "^STG", 1)
        pair("nested, " forms[i], "nested_" forms[i], "^_Z6nested", "^LDG", 1)
    }
    pair("3-D stencil", "__stencil3", "^stencil3", "^STG", 1)
    pair("column, forward", "__column", "^column", "^MUFU.RCP64H", 1)
    pair("components", "__components", "^components", "^STG?(\\.|$)", 1)
    pair("total", "__total", "^total", "^LDG", 1)
    pair("transposed", "__transposed", "^transposed", "^STG", 1, "^LDG")
    pair("matmul16", "__matmul16", "^matmul16", "^DFMA", 16)
    pair("routine", "Prelax", "^relax", "^DFMA", 1)
}

$1 == "Function" { name = $2; sub(/:/, "", name) }
$1 ~ /^REG:/ { registers[name] = substr($1, 5) + 0 }
/^\.text\./ { name = substr($1, 7); sub(/:/, "", name); in_helper = 0; split("", labels) }
/^\$/ { in_helper = 1 }
/^\.L_x_/ { labels[substr($1, 1, length($1) - 1)] = size[name] + 1 }
$1 ~ /^\/\*[0-9a-f]+\*\/$/ && !in_helper && $2 !~ /^NOP/ {
    code[name, ++size[name]] = $2 ~ /^@/ ? $3 : $2
    if (code[name, size[name]] !~ /^BRA/ || !match($0, /\.L_x_[0-9]+/))
        next
    target = substr($0, RSTART, RLENGTH)
    if (target in labels && labels[target] > lasts[name, loops[name]]) {
        firsts[name, ++loops[name]] = labels[target]
        lasts[name, loops[name]] = size[name]
    }
}

END {
    printf "%-22s %-20s %-11s %-12s %s\n", "", "Instructions", "Registers", "Occupancy %", "Generic"
    format = "%-22s %6s %6s %6s %5s %5s %6s %5s %8s  %s\n"
    printf format, "", "ours", "nvcc", "ratio", "ours", "nvcc", "ours", "nvcc", "accesses", "Misses"
    for (i = 1; i <= pairs; i++) {
        ours = named(names[i, 1])
        twin = named(names[i, 2])
        our_cost = cost(ours, marks[i], eaches[i]) + (load_marks[i] ? cost(ours, load_marks[i], 1) : 0)
        twin_cost = cost(twin, marks[i], eaches[i])
        generic = count(ours, 1, size[ours], "^(LD|ST)(\\.|$)")
        misses = (our_cost > 1.15 * twin_cost ? "instructions " : "") \
                 (occupancy(ours) < occupancy(twin) ? "occupancy " : "") \
                 (generic && !count(twin, 1, size[twin], "^(LD|ST)(\\.|$)") ? "accesses " : "")
        sub(/ $/, "", misses)
        printf format, titles[i], sprintf("%.1f", our_cost), sprintf("%.1f", twin_cost),
               sprintf("%.2f", our_cost / twin_cost), registers[ours] ? registers[ours] : "-",
               registers[twin] ? registers[twin] : "-", occupancy(ours), occupancy(twin), generic,
               misses ? misses : "none"
    }
}
