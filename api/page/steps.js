// The passes of a plan: a button for the IR after each, and its options.
import { $, element, offer } from "./dom.js";

export const pipelineOf = (steps) => steps.map(({ text }) => text).join(",");

function withOption(step, name, value) {
  const options = Object.entries({ ...step.options, [name]: value });
  return { text: `${step.pass}{${options.map((pair) => pair.join("=")).join(" ")}}` };
}

export class StepList {
  #actions;
  #pipeline = null;

  // `view(count)` is for the IR after that many passes, or with null for the result;
  // `edit(pipeline)` is for a changed option.
  constructor(actions) {
    this.#actions = actions;
  }

  // `passes` are those of /v1/info.
  show(steps, passes) {
    if (pipelineOf(steps) === this.#pipeline) return;
    this.#pipeline = pipelineOf(steps);
    const focused = $("steps").contains(document.activeElement) && document.activeElement.id;
    const items = steps.map((step, index) => {
      const { summary = "", options = [] } = passes.find(({ name }) => name === step.pass) ?? {};
      return this.#item(index + 1, step.pass, summary,
                        options.map((option) => this.#field(steps, index, option)));
    });
    $("steps").replaceChildren(this.#item(0, "Before any pass", "The IR that the passes get"),
                               ...items, this.#item(null, "Result", "What Emit asks for"));
    if (focused) $(focused)?.focus();
  }

  clear() {
    this.#pipeline = null;
    $("steps").replaceChildren();
  }

  select(count) {
    for (const button of $("steps").querySelectorAll("button"))
      button.setAttribute("aria-pressed", button.id === `step-${count ?? "result"}`);
  }

  #item(count, name, title, fields = []) {
    const id = `step-${count ?? "result"}`;
    const onclick = () => this.#actions.view(count);
    return element("li", {}, element("button", { id, title, onclick }, name), ...fields);
  }

  #field(steps, index, { name, summary, choices }) {
    const control = choices
      ? element("select", {})
      : element("input", { type: "number", min: 0, max: 999999999, required: true });
    if (choices) offer(control, choices);
    control.id = `option-${index + 1}-${name}`;
    control.value = steps[index].options[name];
    control.onchange = () => {
      if (!control.reportValidity()) return;
      const value = choices ? control.value : control.valueAsNumber;
      this.#pipeline = null; // the controls no longer show it
      this.#actions.edit(pipelineOf(steps.with(index, withOption(steps[index], name, value))));
    };
    return element("label", { title: summary }, name, control);
  }
}
