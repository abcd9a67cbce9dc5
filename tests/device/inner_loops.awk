# Checks the PTX of bench/gpu/kernels.f90. No kernel has local memory or a call. The innermost loop
# of each has no division, and loads just the elements that its source names, or a multiple of them
# if it is unrolled: any other load would be of a descriptor.
function fail(message) { print kernel ": " message; failed = 1 }

function check_loop(first, last,    i, loads) {
    for (i = first; i <= last; i++) {
        if (code[i] ~ /^(div|rem)\./)
            fail("divides in its loop")
        loads += code[i] ~ /^ld\./
        if (code[i] ~ /^ld\./ && code[i] !~ /^ld\.global.*64$/)
            fail("has " code[i] " in its loop")
    }
    if (!loads)
        return
    split(kernel, words, /_+/)
    if (loads != elements[words[2]] && loads != 4 * elements[words[2]])
        fail("has " loads " loads in its loop")
    checked[kernel] = 1
}

BEGIN { elements["triad"] = elements["dot"] = 2; elements["stencil"] = 4; elements["nested"] = 1 }
$2 == ".entry" { kernel = $3; sub(/\(/, "", kernel) }
$1 ~ /^(\.local|call)/ { fail("has " $1) }
/^\$L/ { label = $1; sub(/:/, "", label); start = count + 1 }
/;$/ { code[++count] = $1 ~ /^@/ ? $2 : $1 }
# A branch to the last label ends a loop of one block.
code[count] ~ /^bra/ && $NF == label ";" { check_loop(start, count) }
END {
    for (name in checked)
        found++
    if (found != 8)
        print "found loops in " found " kernels, not 8"
    exit failed || found != 8
}
