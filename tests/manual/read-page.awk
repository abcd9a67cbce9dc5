# Turns a page of the manual into the script that run-commands runs. It heeds these blocks:
#
#   ```sh                Commands, which must succeed.
#   ```console           Commands after "$ ", each of which must print the lines that follow it.
#                        There "..." stands for any text, or alone for any lines. Indentation and
#                        the names of MLIR's values may differ.
#   ```console varying   The same, but numbers may differ too, as times and registers do.
#   ```LANGUAGE FILE     A piece of that file, or all of it if there is no such file yet.
#
# A block that needs root, a cluster or a GPU, or that builds acckiln itself, is marked `shell`.

function add(line) {
    script = script line "\n"
}

function begin_text(call) {
    add(call " <<'END_OF_TEXT'")
    in_text = 1
}

function end_text() {
    if (in_text)
        add("END_OF_TEXT")
    in_text = 0
}

/^```/ {
    end_text()
    if (script ~ /sm_[0-9]/)
        script = "if has_ptxas; then\n" script "fi\n"
    printf "%s", script
    script = ""
    kind = substr($1, 4)
    detail = $2
    if (detail != "" && kind != "console")
        begin_text("shows_file " detail)
    next
}

kind == "console" && (/^\$ / || continued) {
    end_text()
    add(continued ? $0 : "{ " substr($0, 3))
    continued = /[\\|&]$/
    if (!continued) {
        add("} >\"$work/printed\" 2>&1 || true")
        begin_text("printed " detail)
    }
    next
}

# run-commands puts servers in the background itself.
kind == "sh" {
    sub(/ &$/, "")
}

kind == "sh" || in_text {
    add($0)
}
