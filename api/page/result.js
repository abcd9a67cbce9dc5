// Shows how the last request ended: its output or its problem, and its diagnostics.
import { curlCommand } from "./curl.js";
import { $, element, showMessage, sizeText } from "./dom.js";
import { settings, source } from "./draft.js";
import { Editor } from "./editor.js";

const MAX_SHOWN_CHARACTERS = 1 << 20;
const MAX_SHOWN_DIAGNOSTICS = 500;

const output = new Editor($("output"));
let shown = null;

// All that a result depends on.
export function snapshot() {
  return { text: source.text, choices: JSON.stringify({ ...settings, live: undefined }) };
}

function diagnosticItem({ severity, file, line, column, message }, filename) {
  const isInInput = file === filename;
  const place = `${isInInput ? "" : `${file}:`}${line}:${column}`;
  const parts = [element("b", {}, `${place} ${severity}:`), ` ${message}`];
  const entry = isInInput
    ? element("button", { onclick: () => source.moveTo(line, column) }, ...parts)
    : element("div", {}, ...parts);
  return element("li", { className: severity }, entry);
}

function listDiagnostics(diagnostics, filename) {
  const items = diagnostics.slice(0, MAX_SHOWN_DIAGNOSTICS).map((d) => diagnosticItem(d, filename));
  if (diagnostics.length > items.length) {
    const rest = element("div", {}, `and ${diagnostics.length - items.length} more`);
    items.push(element("li", { className: "note" }, rest));
  }
  $("diagnostics").replaceChildren(...items);
}

// `request` has the `snapshot` that it was made of, and once it is sent its `url`, `body`,
// `hasToken`, `title`, `filename` and `resultName`.
function show(request, diagnostics, state) {
  URL.revokeObjectURL($("download").href);
  const marks = diagnostics.filter(({ file }) => file === request.filename);
  shown = { request, marks, ...state };
  $("result-title").textContent = request.title ?? "Result";
  listDiagnostics(diagnostics, request.filename);
}

export function showResult(request, reply, milliseconds) {
  const isBinary = reply.encoding === "base64";
  const bytes = new Blob(
    [isBinary ? Uint8Array.from(atob(reply.output), (byte) => byte.charCodeAt(0)) : reply.output],
    { type: "application/octet-stream" });
  const origin = reply.cached ? "Cache hit" : "Compiled";
  show(request, reply.diagnostics, {
    status: `${origin} · ${Math.round(milliseconds)} ms · ${sizeText(bytes.size)}`,
    tone: reply.cached ? "hit" : "",
    hasOutput: true,
    isBinary,
  });
  const rest = reply.output.length > MAX_SHOWN_CHARACTERS ? "\n… Download to see the rest." : "";
  // Staying in place lets one compare the IR of two passes.
  output.replaceInPlace(isBinary ? "The result is binary: download it."
                                 : reply.output.slice(0, MAX_SHOWN_CHARACTERS) + rest);
  Object.assign($("download"), { href: URL.createObjectURL(bytes), download: request.resultName });
  showMessage("problem", "");
}

export function showProblem(request, { status, title, message, diagnostics }) {
  show(request, diagnostics, { status: status ? `${status} ${title}` : title, tone: "error" });
  output.text = "";
  showMessage("problem", message);
}

// Call after any change. A result that is not that of the present text and settings is greyed, and
// cannot be taken away.
export function showFreshness(isRunning) {
  const now = snapshot();
  const isSameText = shown?.request.snapshot.text === now.text;
  const isFresh = !isRunning && isSameText && shown.request.snapshot.choices === now.choices;
  const [textContent, className] =
    isRunning ? ["Compiling…", ""]
    : isFresh ? [shown.status, shown.tone]
    : shown ? ["Out of date: compile again", "warning"]
    : ["", ""];
  if ($("status").textContent !== textContent)
    Object.assign($("status"), { textContent, className });
  document.body.classList.toggle("stale", Boolean(shown) && !isFresh);
  $("cancel").hidden = !isRunning;
  $("download").hidden = !(isFresh && shown.hasOutput);
  $("curl").hidden = !(isFresh && shown.request.url);
  // Lines and columns hold only for the text that was sent.
  source.mark(isSameText ? shown.marks : []);
  for (const button of $("diagnostics").querySelectorAll("button")) button.disabled = !isSameText;
}

export function revealOutcome() {
  const first = shown.marks.find(({ severity }) => severity === "error");
  if (first) source.reveal(first.line);
  $("result").scrollIntoView({ block: "nearest" });
  if (first) $("diagnostics").scrollIntoView({ block: "nearest" });
}

$("curl").addEventListener("click", async () => {
  const { request, isBinary } = shown;
  $("command").value = curlCommand({ ...request, outputFile: isBinary && request.resultName });
  $("copied").textContent = "";
  $("curl-dialog").showModal();
  $("command").focus();
  $("command").select();
  $("command").scrollTo(0, 0);
  // Over plain HTTP there is no navigator.clipboard.
  const isCopied = navigator.clipboard
    ? await navigator.clipboard.writeText($("command").value).then(() => true, () => false)
    : document.execCommand("copy");
  $("copied").textContent = (isCopied ? "Copied." : "Copy it from here.") +
                            (request.hasToken ? " Set ACCKILN_TOKEN before you run it." : "");
});
