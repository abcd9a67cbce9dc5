// A text area with line numbers and marked lines. Only the rows in view exist, so a long text
// costs no more to scroll than a short one.

const SEVERITIES = ["note", "remark", "warning", "error"];

export class Editor {
  #area;
  #rows;
  #lineStarts = [0];
  #marks = new Map();

  constructor(area) {
    this.#area = area;
    this.#rows = area.previousElementSibling;
    area.addEventListener("input", () => this.#changed());
    area.addEventListener("scroll", () => this.#draw());
    new ResizeObserver(() => this.#draw()).observe(area);
    this.#changed();
  }

  get text() {
    return this.#area.value;
  }

  set text(text) {
    this.#area.value = text;
    this.#area.setSelectionRange(0, 0);
    this.#area.scrollTo(0, 0);
    this.#changed();
  }

  // A line shows its gravest diagnostic.
  mark(diagnostics) {
    const rank = (severity) => SEVERITIES.indexOf(severity);
    this.#marks.clear();
    for (const { line, severity } of diagnostics)
      if (rank(severity) > rank(this.#marks.get(line))) this.#marks.set(line, severity);
    this.#draw();
  }

  reveal(line) {
    this.#area.scrollTop = (line - 1) * this.#lineHeight - this.#area.clientHeight / 3;
  }

  // The server's columns count bytes of UTF-8.
  moveTo(line, column) {
    const start = this.#lineStarts[line - 1] ?? this.text.length;
    const bytes = new TextEncoder().encode(this.text.slice(start, start + column));
    const place = start + new TextDecoder().decode(bytes.slice(0, Math.max(column - 1, 0))).length;
    this.#area.setSelectionRange(place, place);
    this.#area.focus();
    this.reveal(line);
  }

  get #lineHeight() {
    return parseFloat(getComputedStyle(this.#area).lineHeight);
  }

  #changed() {
    const text = this.text;
    this.#lineStarts = [0];
    for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1))
      this.#lineStarts.push(at + 1);
    this.mark([]);
  }

  #draw() {
    const { scrollTop, offsetHeight } = this.#area;
    const height = this.#lineHeight;
    const last = Math.min(Math.ceil((scrollTop + offsetHeight) / height), this.#lineStarts.length);
    const rows = [];
    for (let line = Math.floor(scrollTop / height) + 1; line <= last; line++) {
      const row = document.createElement("div");
      row.textContent = line;
      if (this.#marks.has(line)) row.className = this.#marks.get(line);
      rows.push(row);
    }
    this.#rows.replaceChildren(...rows);
    this.#rows.style.top = `${-(scrollTop % height)}px`;
  }
}
