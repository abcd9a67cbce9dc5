// Sends the IR to /v1/compile and shows the reply. Text reaches the page only as text nodes and
// values; the page's policy forbids the calls that would parse it as markup.
import { Editor } from "./editor.js";

const INPUT_NAME = "input.mlir";
const CUSTOM = "(custom)";
const MAX_SHOWN_CHARACTERS = 1 << 20;
const MAX_SHOWN_DIAGNOSTICS = 500;
const EXTENSIONS = { manifest: "json", ptx: "ptx", cubin: "cubin" };

const $ = (id) => document.getElementById(id);
const source = new Editor($("source"));
const output = new Editor($("output"));
let token = "";
let running = null;

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function sizeText(bytes) {
  const power = Math.min(Math.floor(Math.log2(bytes || 1) / 10), 4);
  if (power === 0) return `${bytes} bytes`;
  return `${Number((bytes / 1024 ** power).toFixed(1))}\u00a0${"KMGT"[power - 1]}iB`;
}

// Gives the reply's JSON, which for any failure is a problem with a `detail`.
async function call(path, options = {}) {
  const headers = { ...options.headers, ...(token && { Authorization: `Bearer ${token}` }) };
  let response;
  try {
    response = await fetch(path, { ...options, headers });
  } catch (error) {
    return { ok: false, body: { detail: `The request failed: ${error.message}` } };
  }
  const body = await response.json().catch(() => null);
  if (response.status === 403) askForToken(body?.detail);
  if (response.status === 401)
    askForToken(token ? "The server does not accept that token." : "This server needs a token.");
  if (!body) return { ok: false, body: { detail: `The reply is not JSON (${response.status}).` } };
  return { ok: response.ok, body };
}

function askForToken(reason) {
  $("sign-in").hidden = false;
  $("token-reason").textContent = reason ?? "";
  $("token").focus();
  $("token").select();
}

function offerChoices(info) {
  const option = ({ name, summary }) => element("option", { value: name, title: summary }, name);
  $("pipeline").replaceChildren(
    element("optgroup", { label: "Presets" }, ...info.presets.map(option)),
    element("optgroup", { label: "Passes" }, ...info.passes.map(option)),
    element("option", { value: "", title: "Check the IR and print it" }, "No pass"),
    element("option", { value: CUSTOM, title: "Presets and passes, or MLIR's textual pipeline" },
            "Custom…"));
  $("pipeline").value = "host-fallback";
  $("emit").replaceChildren(...info.emit.map((name) => new Option(name, name)));
  $("arch").replaceChildren(...info.architectures.map((name) => new Option(name, name)));
  showFields();
}

async function refreshInfo() {
  const { ok, body } = await call("v1/info");
  if (!ok) {
    $("server").textContent = $("sign-in").hidden ? body.detail : "";
    return;
  }
  if (!$("pipeline").options.length) offerChoices(body);
  const { entries, disk_bytes } = body.cache;
  $("server").textContent =
    `Version ${body.version} · cache: ${entries.toLocaleString("en")} ` +
    `${entries === 1 ? "entry" : "entries"}, ${sizeText(disk_bytes)} of ` +
    sizeText(body.limits.cache_bytes);
}

function pipeline() {
  return $("pipeline").value === CUSTOM ? $("custom").value : $("pipeline").value;
}

function showFields() {
  $("custom-field").hidden = $("pipeline").value !== CUSTOM;
  $("arch-field").hidden =
    !["ptx", "cubin"].includes($("emit").value) && !pipeline().includes("offload");
  $("summary").textContent = $("pipeline").selectedOptions[0]?.title ?? "";
}

function diagnosticItem({ severity, file, line, column, message }) {
  const isInInput = file === INPUT_NAME;
  const place = `${isInInput ? "" : `${file}:`}${line}:${column}`;
  const parts = [element("b", {}, `${place} ${severity}:`), ` ${message}`];
  const entry = isInInput
    ? element("button", { onclick: () => source.moveTo(line, column) }, ...parts)
    : element("div", {}, ...parts);
  return element("li", { className: severity }, entry);
}

function showDiagnostics(diagnostics) {
  const items = diagnostics.slice(0, MAX_SHOWN_DIAGNOSTICS).map(diagnosticItem);
  if (diagnostics.length > items.length) {
    const rest = element("div", {}, `and ${diagnostics.length - items.length} more`);
    items.push(element("li", { className: "note" }, rest));
  }
  $("diagnostics").replaceChildren(...items);
  const inInput = diagnostics.filter(({ file }) => file === INPUT_NAME);
  source.mark(inInput);
  const first = inInput.find(({ severity }) => severity === "error") ?? inInput[0];
  if (first) source.reveal(first.line);
}

function showStatus(text, className = "") {
  Object.assign($("status"), { textContent: text, className });
}

function clearResult() {
  output.text = "";
  showDiagnostics([]);
  $("problem").hidden = $("download").hidden = true;
  URL.revokeObjectURL($("download").href);
}

function showResult(result, emit, milliseconds) {
  const isBinary = result.encoding === "base64";
  const bytes = new Blob(
    [isBinary ? Uint8Array.from(atob(result.output), (byte) => byte.charCodeAt(0)) : result.output],
    { type: "application/octet-stream" });
  if (isBinary)
    output.text = "The result is binary: download it.";
  else if (result.output.length > MAX_SHOWN_CHARACTERS)
    output.text = `${result.output.slice(0, MAX_SHOWN_CHARACTERS)}\n… Download to see the rest.`;
  else
    output.text = result.output;
  Object.assign($("download"), {
    href: URL.createObjectURL(bytes),
    download: `result.${EXTENSIONS[emit] ?? "mlir"}`,
    hidden: false,
  });
  const origin = result.cached ? "Cache hit" : "Compiled";
  showStatus(`${origin} · ${Math.round(milliseconds)} ms · ${sizeText(bytes.size)}`,
             result.cached ? "hit" : "");
}

function showProblem(problem) {
  Object.assign($("problem"), { textContent: problem.detail, hidden: false });
  showStatus(problem.title ? `${problem.status} ${problem.title}` : "Failed");
}

// Only the latest request may show its reply.
async function compile() {
  running?.abort();
  const { signal } = (running = new AbortController());
  const request = {
    ir: source.text,
    pipeline: pipeline(),
    emit: $("emit").value || null,
    arch: $("arch-field").hidden ? undefined : $("arch").value,
    generic: $("generic").checked,
    debuginfo: $("debuginfo").checked,
  };
  clearResult();
  showStatus("Compiling…");
  const start = performance.now();
  const { ok, body } = await call("v1/compile", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(request),
    signal,
  });
  if (signal.aborted) return;
  if (ok) showResult(body, request.emit, performance.now() - start);
  else showProblem(body);
  $("status").scrollIntoView({ block: "nearest" });
  showDiagnostics(body.diagnostics ?? []);
  refreshInfo();
}

async function loadExample() {
  if (!$("example").value) return;
  try {
    source.text = await (await fetch(`page/${$("example").value}`)).text();
  } catch (error) {
    showProblem({ detail: `The request failed: ${error.message}` });
    return;
  }
  compile();
}

// Only the device pipeline makes kernels, so each choice brings the other along.
$("emit").addEventListener("change", () => {
  if ($("emit").value !== "mlir" && $("pipeline").value !== CUSTOM) $("pipeline").value = "device";
});
$("pipeline").addEventListener("change", () => {
  if (!["device", CUSTOM].includes($("pipeline").value)) $("emit").value = "mlir";
});
$("request").addEventListener("change", showFields);
$("custom").addEventListener("input", showFields);
$("example").addEventListener("change", loadExample);
$("source").addEventListener("input", () => ($("example").value = ""));

$("request").addEventListener("submit", (event) => {
  event.preventDefault();
  compile();
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  compile();
});

// The token lives in this variable alone, and goes when the page does.
$("sign-in").addEventListener("submit", async (event) => {
  event.preventDefault();
  token = $("token").value.trim();
  $("sign-in").hidden = true;
  $("source").focus();
  await refreshInfo();
  if ($("sign-in").hidden && source.text) compile();
});

refreshInfo();
