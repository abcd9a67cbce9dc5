# usage: awk -f compare.awk CUDA_TIMES GFORTRAN_TIMES OUR_TIMES
# Prints our speed as a share of the others', and exits with 1 if a goal is missed: 90% of CUDA's
# speed, twice gfortran's where that is under half of CUDA's, and a launch within 1.5 bare ones.
# Transfers have no goal.
function shown(format, value) { return value ? sprintf(format, value) : "-" }

BEGIN {
    row = "%-10s %-12s %10s %10s %12s %9s %12s  %s\n"
    printf row, "name", "form", "ours us", "CUDA us", "gfortran us", "of CUDA", "of gfortran", ""
}
FILENAME == ARGV[1] { cuda[$1] = $3; next }
FILENAME == ARGV[2] { gfortran[$1, $2] = $3; next }
{
    ours = $3; by_hand = cuda[$1]; theirs = gfortran[$1, $2]
    if ($1 == "launch")
        misses = by_hand && ours > 1.5 * by_hand
    else if ($2 == "transfer")
        misses = 0
    else
        misses = by_hand && (0.9 * ours > by_hand || (theirs > 2 * by_hand && theirs < 2 * ours))
    missed += misses
    printf row, $1, $2, shown("%.1f", ours * 1e6), shown("%.1f", by_hand * 1e6),
        shown("%.1f", theirs * 1e6), shown("%.2f", by_hand / ours), shown("%.2f", theirs / ours),
        misses ? "MISSED" : ""
}
END { exit missed > 0 }
