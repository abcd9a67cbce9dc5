// What the user has typed and chosen. It outlives a reload in the tab's own storage, and a text
// that another replaces is kept.
import { $ } from "./dom.js";
import { Editor } from "./editor.js";

const KEY = "acckiln-draft";

function load() {
  try {
    return JSON.parse(sessionStorage.getItem(KEY)) ?? {};
  } catch {
    return {};
  }
}

const saved = load();
const replaced = saved.replaced ?? [];
let isUsers = saved.isUsers ?? false; // as an untouched example is not

export const isFirstVisit = saved.text === undefined;
export const source = new Editor($("source"));

// Each but `step` has a control of that id. `step` is the number of passes after which the IR is
// shown, or null for the result.
export const settings = {
  lang: "fortran", filename: "input.f90", flags: "",
  pipeline: "offload", custom: "", emit: "mlir", arch: "",
  generic: false, debuginfo: false, live: false, step: null,
  ...saved.settings,
};

function textToKeep() {
  const { lang, filename } = settings;
  return isUsers && source.text.trim() ? [{ text: source.text, lang, filename }] : [];
}

function show({ text, ...names }, belongsToUser) {
  source.text = text;
  Object.assign(settings, names);
  isUsers = belongsToUser;
  $("restore").hidden = !replaced.length;
}

export function replaceText(file, { isExample }) {
  replaced.push(...textToKeep());
  show(file, !isExample);
}

// Goes round the user's texts, so that this loses none either.
export function restoreText() {
  replaced.unshift(...textToKeep());
  show(replaced.pop(), true);
}

// Returns false if the browser has no room, or allows no storage.
function save() {
  try {
    sessionStorage.removeItem(KEY);
    sessionStorage.setItem(KEY, JSON.stringify({ text: source.text, isUsers, replaced, settings }));
    return true;
  } catch {
    return false;
  }
}

show({ text: saved.text ?? "" }, isUsers);
$("source").addEventListener("input", () => (isUsers = true));
document.addEventListener("visibilitychange", save);
window.addEventListener("beforeunload", (event) => {
  if (!save() && (isUsers || replaced.length)) event.preventDefault();
});
