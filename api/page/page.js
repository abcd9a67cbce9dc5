// Ties the controls to the server. What exists comes from /v1/info, and what a choice runs and
// needs from /v1/plan; nothing is read from the name of a pass or an architecture.
import { $, element, offer, showMessage, sizeText } from "./dom.js";
import { isFirstVisit, replaceText, restoreText, settings, source } from "./draft.js";
import { revealOutcome, showFreshness, showProblem, showResult, snapshot } from "./result.js";
import { Problem, address, askForToken, call, fetchText, token } from "./server.js";
import { StepList, pipelineOf } from "./steps.js";

const CUSTOM = "(custom)";
const TYPING_PAUSE_MS = 700;
const RETRY_MS = 2000;
const PATIENCE_MS = 10000;

const controls = Object.keys(settings).map($).filter(Boolean);
const property = (control) => (control.type === "checkbox" ? "checked" : "value");
const steps = new StepList({
  view: (step) => compileWith({ step }),
  edit: (custom) => compileWith({ pipeline: CUSTOM, custom }),
});

let info = null;
let running = null; // the AbortController of the compilation
let refreshing = null;
let refreshTimer, typingTimer;

// ---- What the server offers

function showSettings() {
  for (const control of controls)
    if (control !== $("arch") && control[property(control)] !== settings[control.id])
      control[property(control)] = settings[control.id];
  $("custom-field").hidden = settings.pipeline !== CUSTOM;
  $("pipeline").title = $("pipeline").selectedOptions[0]?.title ?? "";
  steps.select(settings.step);
}

function languageOf(filename) {
  const suffix = filename.match(/\.([^.]*)$/)?.[1];
  return info?.languages.find(({ suffixes }) => suffixes.includes(suffix));
}

function offerChoices() {
  const option = ({ name, summary }) => element("option", { value: name, title: summary }, name);
  $("pipeline").replaceChildren(
    element("optgroup", { label: "Presets" }, ...info.presets.map(option)),
    element("optgroup", { label: "Passes" }, ...info.passes.map(option)),
    element("option", { value: "", title: "Check the IR and print it" }, "No pass"),
    element("option", { value: CUSTOM, title: "Presets and passes, or MLIR's textual pipeline" },
            "Custom…"));
  $("lang").replaceChildren(...info.languages.map(({ name, summary }) => new Option(summary, name)));
  offer($("emit"), info.emit);
  settings.lang = languageOf(settings.filename)?.name ?? settings.lang;
  showSettings();
}

async function loadInfo(signal) {
  const build = info?.build;
  info = await call(address("v1/info"), { signal });
  if (info.build !== build) offerChoices();
  const { entries, disk_bytes } = info.cache;
  $("server").textContent =
    `Version ${info.version} · cache: ${entries.toLocaleString("en")} ` +
    `${entries === 1 ? "entry" : "entries"}, ${sizeText(disk_bytes)} of ` +
    sizeText(info.limits.cache_bytes);
}

function chosenParameters() {
  const { lang, filename, pipeline, custom, emit } = settings;
  return { lang, ...(filename && { filename }), emit,
           pipeline: pipeline === CUSTOM ? custom : pipeline };
}

// The user's architecture is remembered while a plan cannot take it.
function architectureFor({ architectures }) {
  return architectures.includes(settings.arch) ? settings.arch : architectures[0];
}

const lacksArchitecture = (plan) => plan.needs_arch && !plan.architectures.length;

function shortfall() {
  const reasons = info.toolchains.map((tools) => tools.shortfall).filter(Boolean);
  return "The server offers no architecture for this now: " +
         `${reasons.join("; ") || "none of its build nodes is up"}.`;
}

async function loadPlan(signal) {
  const plan = await call(address("v1/plan", chosenParameters()), { signal });
  if (settings.step > plan.steps.length) settings.step = null;
  steps.show(plan.steps, info.passes);
  steps.select(settings.step);
  $("flags-field").hidden = !plan.takes_flags;
  $("arch-field").hidden = !plan.needs_arch;
  offer($("arch"), plan.architectures);
  $("arch").value = architectureFor(plan) ?? "";
  return plan;
}

function stopRefreshing() {
  clearTimeout(refreshTimer);
  refreshing?.abort();
}

// Brings the controls up to date, and tries again for as long as the server or its nodes are away.
async function refresh() {
  const later = (action, delay) => {
    clearTimeout(refreshTimer);
    refreshTimer = setTimeout(action, delay);
  };
  stopRefreshing();
  const { signal } = (refreshing = new AbortController());
  later(() => {
    showMessage("notice", "The server is slow to answer. Trying again…");
    refresh();
  }, PATIENCE_MS);
  try {
    await loadInfo(signal);
    const plan = await loadPlan(signal);
    clearTimeout(refreshTimer);
    showMessage("notice", lacksArchitecture(plan) ? `${shortfall()} Trying again…` : "");
    if (lacksArchitecture(plan)) later(refresh, RETRY_MS);
  } catch (problem) {
    if (signal.aborted) return;
    if (!(problem instanceof Problem)) throw problem;
    clearTimeout(refreshTimer);
    const mayPass = !problem.status || problem.status >= 500;
    if (mayPass) later(refresh, RETRY_MS);
    else if (problem.wantsToken) askForToken(problem);
    else steps.clear();
    const notice = mayPass ? `${problem.message} Trying again…` : problem.message;
    showMessage("notice", problem.wantsToken ? "" : notice);
  }
}

// ---- Compiling

// The request for the result, or for the IR after the chosen step.
async function prepare(signal) {
  if (!info) await loadInfo(signal);
  let plan = await loadPlan(signal);
  const parameters = chosenParameters();
  let title = settings.emit;
  if (settings.step !== null) {
    const done = plan.steps.slice(0, settings.step);
    title = done.length ? `IR after ${done.at(-1).pass}` : "IR before any pass";
    Object.assign(parameters, { emit: "mlir", pipeline: pipelineOf(done) });
    plan = await call(address("v1/plan", parameters), { signal });
  }
  if (lacksArchitecture(plan)) throw new Problem({ detail: shortfall() });
  if (!source.text.trim()) throw new Problem({ detail: "There is no source to compile." });
  if (plan.needs_arch) parameters.arch = architectureFor(plan);
  if (plan.takes_flags && settings.flags.trim()) parameters.flags = settings.flags.trim();
  for (const name of ["generic", "debuginfo"]) if (settings[name]) parameters[name] = true;
  return {
    snapshot: snapshot(),
    url: address("v1/compile", parameters),
    body: source.text.endsWith("\n") ? source.text : `${source.text}\n`,
    hasToken: Boolean(token()),
    title: parameters.arch ? `${title} for ${parameters.arch}` : title,
    filename: plan.filename,
    resultName: `result.${plan.result_suffix}`,
  };
}

// Closing the connection ends the server's job too.
function cancel() {
  clearTimeout(typingTimer);
  running?.abort();
  running = null;
}

// Only the latest request may show its reply. One that typing has set off moves nothing.
async function compile({ isAsked = true } = {}) {
  cancel();
  const { signal } = (running = new AbortController());
  showFreshness(true);
  let request;
  try {
    request = await prepare(signal);
    const start = performance.now();
    const reply = await call(request.url, { signal, body: request.body });
    showResult(request, reply, performance.now() - start);
    $("sign-in").hidden = true;
  } catch (problem) {
    if (signal.aborted) return;
    if (!(problem instanceof Problem)) throw problem;
    showProblem(request ?? { snapshot: snapshot() }, problem);
    if (problem.wantsToken) {
      askForToken(problem);
      isAsked = false;
    } else if (problem.diagnostics.length) {
      $("sign-in").hidden = true;
    }
  }
  running = null;
  showFreshness(false);
  if (isAsked) revealOutcome();
  else if (!$("sign-in").hidden) $("sign-in").scrollIntoView({ block: "nearest" });
  refresh();
}

function compileWith(changes) {
  stopRefreshing();
  Object.assign(settings, changes);
  showSettings();
  compile();
}

// ---- The user's changes

function edited() {
  showFreshness(Boolean(running));
  clearTimeout(typingTimer);
  if (settings.live) typingTimer = setTimeout(compile, TYPING_PAUSE_MS, { isAsked: false });
}

function readControl({ target }) {
  const { id } = target;
  const value = target[property(target)];
  if (settings[id] === value) return;
  settings[id] = value;
  if (id === "filename") settings.lang = languageOf(value)?.name ?? settings.lang;
  if (id === "lang" && languageOf(settings.filename)?.name !== value)
    settings.filename = info.languages.find(({ name }) => name === value).filename;
  if (["pipeline", "custom", "emit"].includes(id)) settings.step = null;
  if (id !== "live") cancel();
  showSettings();
  edited();
  refresh();
}

// A file of no known suffix is taken to be in the chosen language.
function load(name, text, { isExample }) {
  const language = languageOf(name);
  const filename = language || !info ? name : settings.filename;
  replaceText({ text, filename, lang: language?.name ?? settings.lang }, { isExample });
  showMessage("file-note", "");
  showSettings();
}

async function exampleText(name) {
  try {
    return await fetchText(address(`page/${name}`));
  } catch (problem) {
    showMessage("file-note", problem.message);
    return null;
  }
}

async function openExample() {
  const name = $("example").value;
  $("example").value = "";
  const text = name && (await exampleText(name));
  if (!text) return;
  load(name, text, { isExample: true });
  compileWith({});
}

async function openFile(file) {
  const limit = info?.limits.max_body_bytes ?? Infinity;
  if (file.size > limit)
    return showMessage("file-note", `${file.name} is over the server's ${sizeText(limit)}.`);
  const text = await file.text().catch(() => null);
  if (text === null) return showMessage("file-note", `${file.name} cannot be read.`);
  if (text.includes("\0")) return showMessage("file-note", `${file.name} is not a text file.`);
  load(file.name, text, { isExample: false });
  if (text.includes("\ufffd"))
    showMessage("file-note", `${file.name} is not all UTF-8: its other bytes became \ufffd.`);
  compileWith({});
}

for (const control of controls) {
  control.addEventListener("input", readControl);
  control.addEventListener("change", readControl);
}
$("source").addEventListener("input", edited);
$("example").addEventListener("change", openExample);
$("open").addEventListener("click", () => $("file").click());
$("file").addEventListener("change", async () => {
  if ($("file").files.length) await openFile($("file").files[0]);
  $("file").value = "";
});
document.addEventListener("dragover", (event) => {
  if (event.dataTransfer.types.includes("Files")) event.preventDefault();
});
document.addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  openFile(event.dataTransfer.files[0]);
});
$("restore").addEventListener("click", () => {
  restoreText();
  showMessage("file-note", "");
  compileWith({});
});
$("cancel").addEventListener("click", () => {
  cancel();
  showProblem({ snapshot: snapshot() },
              new Problem({ title: "Cancelled", detail: "You cancelled the request." }));
  showFreshness(false);
  refresh();
});
$("request").addEventListener("submit", (event) => {
  event.preventDefault();
  compile();
});
$("sign-in").addEventListener("submit", (event) => {
  event.preventDefault();
  $("sign-in").hidden = true;
  if (source.text.trim()) compile();
  else refresh();
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  compile();
});

showSettings();
refresh();
if (isFirstVisit) {
  const name = $("example").options[1].value;
  const text = await exampleText(name);
  if (text && !source.text) load(name, text, { isExample: true });
}
