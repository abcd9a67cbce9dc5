# The web page in headless Chromium, driven over WebDriver. With SCREENSHOTS=FOLDER, saves pictures.
. "$(dirname "$0")/common.sh"

serve cache
HOME=$work TMPDIR=$work chromedriver --port=0 >driver.log 2>&1 &
background="$background $!"
eventually grep -qs 'started successfully' driver.log
session=http://127.0.0.1:$(sed -n 's/.*successfully on port \([0-9]*\).*/\1/p' driver.log)/session

# send PATH FILTER [TEXT]: posts the JSON that the jq filter makes of $text, and prints the value.
send() {
    jq -n --arg text "${3-}" "$2" | curl -sS --fail-with-body --json @- "$session$1" >reply ||
        fail "$1 ${3-}: $(cat reply)"
    jq -r .value reply
}
run() {
    send /execute/sync '{script: $text, args: []}' \
        "const \$ = (selector) => document.querySelector(selector); $1"
}
is_true() { [ "$(run "return Boolean($1)")" = true ]; }
expect() { eventually is_true "$1"; }
element() { send /element '{using: "css selector", value: $text}' "$1" | jq -r '.[]'; }
click() { send "/element/$(element "$1")/click" '{}' >/dev/null; }
# The keys are a JSON string, in which WebDriver's \uE007 is Enter and \uE009 is Control.
press() { send "/element/$(element "$1")/value" "{text: \"$2\"}" >/dev/null; }
browser() { send /goog/cdp/execute "{cmd: \$text, params: $2}" "$1" >/dev/null; }
picture() {
    [ -z "${SCREENSHOTS-}" ] ||
        curl -sS "$session/screenshot" | jq -r .value | base64 -d >"$SCREENSHOTS/$1.png"
}

# Chromium's sandbox does not start for root.
flags="--headless --disable-gpu --disable-quic --no-first-run --no-proxy-server --disable-sync
       --disable-background-networking --disable-component-update --window-size=1400,900"
[ "$(id -u)" != 0 ] || flags="$flags --no-sandbox"
session=$session/$(send '' '{capabilities: {alwaysMatch: {"goog:loggingPrefs": {browser: "ALL"},
    "goog:chromeOptions": {args: [$text | splits("\\s+")]}}}}' "$flags" | jq -r .sessionId)
trap 'curl -s -X DELETE "$session" >/dev/null; kill $background; wait; rm -rf "$work"' EXIT
send /url '{url: $text}' "$url/" >/dev/null

# A token is asked for until the right one is given.
expect 'document.activeElement == $("#token")'
press '#token' 'wrong\uE007'
expect '!$("#sign-in").hidden && $("#token-reason").textContent.includes("not accept")'
picture token
run '$("#token").value = ""' >/dev/null
press '#token' 'secret\uE007'
expect '$("#sign-in").hidden && $("#server").textContent.includes("0 entries")'

# An example is compiled, and is then a hit from the keyboard.
click '[value="fortran.mlir"]'
expect '$("#status").textContent.startsWith("Compiled")'
expect '/func.func @_QPsaxpy/.test($("#output").value) && !/acc\.parallel/.test($("#output").value)'
expect '$("#server").textContent.includes("1 entry")'
press '#source' '\uE009\uE007'
expect '$("#status").textContent.startsWith("Cache hit")'
picture result

# An error marks its line, and leads to its column.
click '[value="mistake.mlir"]'
expect '$(".rows .error")?.textContent == "6" && $("#output").value == ""'
press '#diagnostics button' '\uE007'
expect 'document.activeElement.value.startsWith("%zreo", document.activeElement.selectionStart)'
picture error

# Markup in the IR stays text, and columns allow for accents.
run '$("#source").value = ""' >/dev/null
press '#source' '\"é.<img src=x>\"() {a = \"é\"} : () -> <b>\uE009\uE007'
expect '$(".rows .error")?.textContent == "1"'
click '#diagnostics button'
expect '$("#source").value.startsWith("<b>", $("#source").selectionStart)'
click '[value="(custom)"]'
press '#custom' '<img src=x>\uE007'
expect '$("#problem").textContent.includes("<img") && !$("main img")'

# Device code, with its remarks; in the dark, then on a phone.
browser Emulation.setEmulatedMedia '{features: [{name: "prefers-color-scheme", value: "dark"}]}'
click '#pipeline [value="device"]'
click '#emit [value="ptx"]'
click '[value="memref.mlir"]'
expect '$("#output").value.includes(".entry") && $("#download").download == "result.ptx"'
expect '$(".rows .remark") && getComputedStyle(document.body).backgroundColor == "rgb(23, 21, 20)"'
picture dark
click '#emit [value="cubin"]'
click '#compile'
expect '$("#output").value.includes("binary") && $("#download").download == "result.cubin"'
browser Emulation.setDeviceMetricsOverride \
    '{width: 360, height: 900, deviceScaleFactor: 1, mobile: true}'
expect 'innerWidth == 360 && document.documentElement.scrollWidth == 360'
picture narrow

# Only the refused requests are logged: no script error, and nothing against the page's policy.
send /se/log '{type: "browser"}' | jq -r '.[] | select(.source != "network") | .message' >out
[ ! -s out ] || fail "$(cat out)"
