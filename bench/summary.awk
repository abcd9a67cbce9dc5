# Follows targets.awk. Prints a Markdown table, and exits with 1 if a target is missed.
END {
    line = "| %-56s | %-24s | %7s | %14s | %-6s | %s |\n"
    printf line, "Measure", "Target", "Worst", "Geometric mean", "", "Worst case"
    print "|---|---|---|---|---|---|"
    for (i = 1; i <= measures; i++) {
        name = names[i]
        goal = !bound[name] ? "" : (sign[name] > 0 ? "at least " : "at most ") sprintf("%.3gx", bound[name])
        if (mean_bound[name]) goal = goal ", mean " mean_bound[name] "x"
        if (!count[name]) { printf line, title[name], goal, "", "", "no data", ""; status = 1; continue }
        missed = misses(name, worst[name], bound[name]) || misses(name, mean(name), mean_bound[name])
        printf line, title[name], goal, times(worst[name]), times(mean(name)),
            missed ? "missed" : goal ? "met" : "", worst_case[name]
        status = status || missed
    }
    exit status
}
