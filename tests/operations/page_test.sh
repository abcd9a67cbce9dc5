# The web page in a real browser.
. "$(dirname "$0")/common.sh"
needs_ptxas
serve cache
. "$tests/browser.sh"
visit "$url/"

# A token is asked for until the right one is in its field, whichever button is pressed.
expect 'document.activeElement == $("#token") && $("#source").value.includes("saxpy")'
press '#token' 'wrong\uE007'
expect '!$("#sign-in").hidden && $("#token-reason").textContent.includes("not accept")'
picture token
does 'await ends(); $("#token").value = ""'
press '#token' 'secret'
click '#compile'
expect 'status().startsWith("Compiled") && $("#sign-in").hidden'
press '#source' '\uE009\uE007'
expect 'status().startsWith("Cache hit") && $("#server").textContent.includes("entr")'

# Fortran's remarks stand at their lines, and there is IR before and after each pass.
does 'set("emit", "ptx"); await example("kernels.f90")'
expect 'output().includes(".entry") && $("#download").download == "result.ptx"'
expect 'all(".rows .remark span").some(({ dataset }) => dataset.line == "  do i = 2, n" &&
        $("#diagnostics").textContent.includes(`14:3 remark: ${dataset.message}`))'
picture result
does 'await compiles("no pass", "#step-0");
      check(output().includes("acc.kernels"), "the input");
      for (const { id, textContent } of all("#steps button").slice(1, -1)) {
        await compiles(textContent, `#${id}`);
        check($("#result-title").textContent.startsWith(`IR after ${textContent}`), "the title");
        if (textContent == "acc-outline-kernels")
          check(/acckiln.stage = "acc-outline-kernels"/.test(output()), "the stage");
      }
      const last = output();
      set("emit", "mlir");
      await compiles("the result");
      check(output() == last, "the last step gives the result")'

# A result that is out of date looks so, and cannot be taken away.
does 'set("emit", "cubin"); await example("memref.mlir")'
expect '$("#lang").value == "mlir" && $("#download").download == "result.cubin"'
is_stale='status().startsWith("Out of date") && $("#download").hidden && $("#curl").hidden &&
          getComputedStyle($("#result .editor")).opacity < 1'
click '#arch [value="emu"]'
expect "$is_stale"
does 'await compiles("emu")'
press '#source' ' '
expect "$is_stale"
press '#source' '\uE003'
expect '!$("#download").hidden'

# Every entry of every list works.
does 'for (const arch of entries("arch")) { set("arch", arch); await compiles(arch); }
      set("arch", "emu");
      set("emit", "ptx");
      await compiles("PTX after emu");
      check(entries("arch").length && !entries("arch").includes("emu"), "emu has no PTX");
      set("emit", "mlir");
      for (const name of entries("pipeline")) {
        set("pipeline", name);
        if (name == "acc-erase-declarations") continue;
        await compiles(name);
        const own = all("#steps li").findLast((item) => item.firstChild.textContent == name);
        for (const { id, value: first } of own?.querySelectorAll("select") ?? [])
          for (const choice of entries(id).filter((choice) => choice != first)) {
            set("pipeline", name);
            await until(() => $(`#${id}`)?.value == first);
            set(id, choice);
            check(/^(Compiled|Cache hit)/.test(await ends()), `${name} ${id} ${choice}`);
          }
      }
      set("pipeline", "acc-erase-declarations");
      $("#compile").click();
      check((await ends()).startsWith("422") && $(".rows .error"), "it refuses a construct");
      set("pipeline", "offload");
      for (const name of entries("example").slice(1))
        check((await example(name)).startsWith("422") == name.startsWith("mistake"), name);
      await example("saxpy.f90");
      for (const emit of entries("emit")) { set("emit", emit); await compiles(emit); }
      set("emit", "mlir");
      for (const lang of entries("lang")) {
        set("lang", lang);
        set("source", { fortran: "end", mlir: "module {}" }[lang]);
        await compiles(lang);
      }'

# An option changes its pass.
does 'set("pipeline", "host"); await example("saxpy.f90")'
expect 'output().includes("acc.parallel")'
click '#steps [id$="enable-host-fallback"] [value="true"]'
expect 'status().startsWith("Compiled") && !output().includes("acc.parallel")'
does 'set("pipeline", "acc-loop-tiling"); await compiles("tiling");
      set($("#steps input").id, 7); await ends();
      check($("#custom").value.includes("=7") && $("#steps input").value == 7, "a number")'

# The curl command is the same request, whatever the text and the settings hold.
copy_command() {
    does 'await compiles("for curl")'
    click '#curl'
    expect '$("#copied").textContent.startsWith("Copied")'
    picture curl
    run 'return $("#command").value' >command
    click '#curl-dialog button'
}
curl_gives_the_result() {
    copy_command
    ! grep -q "secret\|$(printf '[\t\033]')" command || fail "$(cat command)"
    ACCKILN_TOKEN=secret sh command >by_curl 2>out || fail "$(cat command out by_curl)"
    [ ! -e expanded ] || fail "the shell ran the user's text"
    key=$(ACCKILN_TOKEN=secret sh -c 'curl() { command curl -o /dev/null -sD - "$@"; }; . ./command')
    echo "$key" | grep -qi '^x-cache: HIT' || fail "$key"
    run 'return output()' | cmp - by_curl
}
cat >"it's \$(touch expanded).F90" <<'END'
#if 0
EOF
$(touch expanded) `touch expanded` \
x
#endif
subroutine f(s)
  character(*) :: s
  s = 'é $HOME \n "' // NAME
end
END
does 'set("pipeline", "host-fallback"); set("flags", "-DNAME=s")'
press '#file' "$work/it's \$(touch expanded).F90"
expect '$("#filename").value.endsWith(".F90") && status().startsWith("Compiled")'
curl_gives_the_result
does 'set("source", $("#source").value + "!\t\x1b[201~ no line end")'
curl_gives_the_result
does 'set("emit", "obj")'
copy_command
succeeds env ACCKILN_TOKEN=secret sh command
nm result.o | grep -q ' T f_' || fail "the command saved no object"
does 'set("emit", "mlir")'

# Markup stays text, and an error leads to its column, allowing for accents.
does 'set("lang", "mlir"); set("source", "")'
press '#source' '\"é.<img src=x>\"() {a = \"é\"} : () -> <b>\uE009\uE007'
expect '$(".rows .error")?.textContent == "1" && output() == ""'
click '#diagnostics button'
expect '$("#source").value.startsWith("<b>", $("#source").selectionStart)'
click '[value="(custom)"]'
does 'set("custom", "")'
press '#custom' '<img src=x>\uE007'
expect '$("#problem").textContent.includes("<img") && !$("main img")'

# Typing can compile.
does 'set("pipeline", "host"); set("lang", "fortran"); $("#live").click();
      set("source", "implicit none\n\n\nprint *, mine\nend")'
expect 'status().startsWith("422") && $(".rows .error")?.textContent == "4"'
click '#live'

# The user's text outlives examples, a reload and Back, with its line numbers and its jumps.
does 'await example("memref.mlir"); await example("saxpy.f90")'
navigate refresh
expect '$("#source").value.includes("saxpy") && !$("#sign-in").hidden'
click '#restore'
expect '$("#source").value.includes("mine") && $("#filename").value == "input.f90"'
visit "$url/healthz"
navigate back
expect 'all("section:first-child .rows div").length == 5 && !$("#sign-in").hidden'
press '#token' 'secret\uE007'
expect '$(".rows .error")?.textContent == "4" && $("#pipeline").value == "host"'
click '#diagnostics button'
expect 'document.activeElement.value.startsWith("mine", document.activeElement.selectionStart)'
picture error

# On a phone, in the dark, the outcome comes into view.
browser Emulation.setEmulatedMedia '{features: [{name: "prefers-color-scheme", value: "dark"}]}'
browser Emulation.setDeviceMetricsOverride \
    '{width: 360, height: 700, deviceScaleFactor: 1, mobile: true}'
does 'scrollTo(0, 0)'
picture phone-top
does '$("#compile").click()'
expect 'status().startsWith("422") && ["#status", "#diagnostics", "#problem"].every(isInView)'
picture phone-error
does 'scrollTo(0, 0); set("pipeline", "offload"); set("emit", "ptx"); await example("kernels.f90")'
picture phone-result
expect '["#status", "#diagnostics", "#output"].every(isInView) && output().includes(".entry")'
expect 'innerWidth == 360 && document.documentElement.scrollWidth == 360'
expect 'getComputedStyle(document.body).backgroundColor == "rgb(23, 21, 20)"'
browser Emulation.clearDeviceMetricsOverride '{}'

# Without /v1/info nothing is compiled, and the page catches up with the server and its node.
acckiln gpu-node --listen 127.0.0.1:0 >node.log 2>&1 &
node=$!
background="$background $node"
eventually grep -qs 'listening on' node.log
kill -STOP $node
export ACCKILN_GPU_NODE_TOKEN=secret
serve farm --allow-anonymous --gpu-node-timeout 2s \
    --gpu-node "$(grep -o 'http://[0-9.:]*' node.log | head -1)"
browser Network.enable '{}'
browser Network.setBlockedURLs '{urls: ["*/v1/info"]}'
visit "$url/"
expect '$("#notice").textContent.includes("does not answer") && $("#source").value'
click '#compile'
expect 'status() == "No answer" && output() == "" && $("#download").hidden'
browser Network.setBlockedURLs '{urls: []}'
expect '$("#pipeline").value == "offload" && $("#notice").textContent.includes("no architecture")'
kill -CONT $node
expect 'entries("arch").includes("emu") && $("#notice").hidden'

# A hung server can be cancelled, and a stopped one is named.
kill -STOP $server
click '#compile'
expect 'status().startsWith("Compiling")'
click '#cancel'
expect 'status() == "Cancelled" && $("#cancel").hidden'
kill -KILL $server
click '#compile'
expect '$("#problem").textContent.includes(`${location.host} does not answer`)'

# Only the refused requests are logged: no script error, and nothing against the page's policy.
send /se/log '{type: "browser"}' | jq -r '.[] | select(.source != "network") | .message' >out
[ ! -s out ] || fail "$(cat out)"
