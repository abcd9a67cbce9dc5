# Follows targets.awk. Prints an SVG with a line for each measure and a dot for each case, in two
# panels with logarithmic axes: where more is better, and where less is.
function x(ratio) { return 370 + 400 * log(ratio / low) / log(high / low) }
function text(left, anchor, words, style) {
    body = body sprintf("<text x='%d' y='%d' text-anchor='%s'%s>%s</text>\n", left, y + 4, anchor, style, words)
}
function stroke(ratio, from, to, color, width) {
    body = body sprintf("<path d='M%.1f %dV%d' stroke='%s' stroke-width='%d'/>\n", x(ratio), from, to, color, width)
}

function draw_measure(name,    i, ratio) {
    y += 26
    text(355, "end", title[name])
    for (i = 1; i <= count[name]; i++) {
        ratio = ratios[name, i]
        body = body sprintf("<circle cx='%.1f' cy='%d' r='3.5' fill='#0969da' opacity='0.45'/>\n",
                            x(ratio < low ? low : ratio > high ? high : ratio), y + (count[name] > 9 ? i % 5 * 3 - 6 : 0))
    }
    if (bound[name]) stroke(bound[name], y - 11, y + 11, "#cf222e", 2)
    text(835, "end", times(worst[name]))
    text(890, "end", times(mean(name)))
}

function draw_panel(heading, direction, ticks,    last, tick, top, rows, i) {
    last = split(ticks, tick, " "); low = tick[1]; high = tick[last]
    for (i = 1; i <= measures; i++) rows += sign[names[i]] == direction && count[names[i]]
    y += 36
    text(340, "end", heading, " font-weight='bold'"); text(835, "end", "Worst"); text(890, "end", "Mean")
    for (i = 1; i <= last; i++) {
        text(x(tick[i]), "middle", tick[i] "x")
        stroke(tick[i], y + 12, y + 26 * rows + 14, "#d0d7de", 1)
    }
    for (i = 1; i <= measures; i++)
        if (sign[names[i]] == direction && count[names[i]]) draw_measure(names[i])
}

END {
    y = -14
    draw_panel("More is better", 1, "0.3 1 3 10 30 100 300 1000")
    draw_panel("Less is better", -1, "0.03 0.1 0.3 1 3 10 30")
    y += 34
    text(570, "middle", "A dot is one case, and a red line the target for the worst. Means are geometric.")
    printf "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 905 %d' font-family='sans-serif' font-size='12'>\n", y + 18
    printf "<rect width='100%%' height='100%%' fill='white'/>\n%s</svg>\n", body
}
