# Sourced after common.sh: headless Chromium, driven over WebDriver. With SCREENSHOTS=FOLDER,
# `picture` saves what it shows.
HOME=$work TMPDIR=$work chromedriver --port=0 >driver.log 2>&1 &
background="$background $!"
eventually grep -qs 'started successfully' driver.log
session=http://127.0.0.1:$(sed -n 's/.*successfully on port \([0-9]*\).*/\1/p' driver.log)/session

# send PATH FILTER [TEXT]: posts the JSON that the jq filter makes of $text, and prints the value.
send() {
    jq -n --arg text "${3-}" "$2" | curl -sS --fail-with-body --json @- "$session$1" >reply ||
        fail "$1: $(jq -r .value.message reply)"
    jq -j .value reply
}

# What a script may use. `ends` waits for a compilation, and gives its status.
prelude='
const $ = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const entries = (id) => all(`#${id} option`).map(({ value }) => value);
const status = () => $("#status").textContent, output = () => $("#output").value;
const check = (holds, what) => {
  if (!holds) throw Error(`${what}\nstatus: ${status()}\nproblem: ${$("#problem").textContent}`);
};
const until = async (test) => {
  for (const end = Date.now() + 60000; !test() && Date.now() < end;)
    await new Promise((resolve) => setTimeout(resolve, 10));
  check(test(), `never happened: ${test}`);
};
const set = (id, value) => {
  Object.assign($(`#${id}`), { value }).dispatchEvent(new Event("input"));
  $(`#${id}`).dispatchEvent(new Event("change"));
};
const ends = () => until(() => $("#cancel").hidden).then(status);
const compiles = async (what, button = "#compile") => {
  $(button).click();
  check(/^(Compiled|Cache hit)/.test(await ends()), what);
};
const example = async (name) => {
  const text = await (await fetch(`page/${name}`)).text();
  set("example", name);
  await until(() => $("#source").value == text);
  return ends();
};
const isInView = (selector) => {
  const { left, top, height } = $(selector).getBoundingClientRect();
  return [top + 2, top + height - 2].every((y) =>
    $(selector).contains(document.elementFromPoint(left + 8, y)));
};'

run() { send /execute/sync '{script: $text, args: []}' "$prelude return (async () => { $1 })()"; }
does() { run "$1" >/dev/null; }
expect() { does "await until(() => $1)"; }
element() { send /element '{using: "css selector", value: $text}' "$1" | jq -r '.[]'; }
click() { send "/element/$(element "$1")/click" '{}' >/dev/null; }
# The keys are a JSON string, in which WebDriver's \uE007 is Enter and \uE009 is Control.
press() { send "/element/$(element "$1")/value" "{text: \"$2\"}" >/dev/null; }
visit() { send /url '{url: $text}' "$1" >/dev/null; }
navigate() { send "/$1" '{}' >/dev/null; }
browser() { send /goog/cdp/execute "{cmd: \$text, params: $2}" "$1" >/dev/null; }
picture() {
    [ -z "${SCREENSHOTS-}" ] ||
        curl -sS "$session/screenshot" | jq -r .value | base64 -d >"$SCREENSHOTS/$1.png"
}

# Chromium's sandbox does not start for root. Without its cache of pages, Back loads one anew.
flags="--headless --disable-gpu --disable-quic --no-first-run --no-proxy-server --disable-sync
       --disable-background-networking --disable-component-update --window-size=1400,900
       --disable-features=BackForwardCache"
[ "$(id -u)" != 0 ] || flags="$flags --no-sandbox"
session=$session/$(send '' '{capabilities: {alwaysMatch: {timeouts: {script: null},
    "goog:loggingPrefs": {browser: "ALL"},
    "goog:chromeOptions": {args: [$text | splits("\\s+")]}}}}' "$flags" | jq -r .sessionId)
trap 'set +e; curl -s -X DELETE "$session" >/dev/null
      kill -CONT $background 2>/dev/null; kill $background 2>/dev/null; wait; rm -rf "$work"' EXIT
