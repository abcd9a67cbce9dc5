// A text area with line numbers and marked lines. Only the rows in view exist, so a long text
// costs no more to scroll than a short one.

const SEVERITIES = ["note", "remark", "warning", "error"];
const MAX_ANNOTATED_LENGTH = 1000;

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

  replaceInPlace(text) {
    const { scrollLeft, scrollTop } = this.#area;
    this.text = text;
    this.#area.scrollTo(scrollLeft, scrollTop);
  }

  // A line shows its gravest diagnostic, and of equals the first.
  mark(diagnostics) {
    const rank = (diagnostic) => SEVERITIES.indexOf(diagnostic?.severity);
    this.#marks.clear();
    for (const diagnostic of diagnostics)
      if (rank(diagnostic) > rank(this.#marks.get(diagnostic.line)))
        this.#marks.set(diagnostic.line, diagnostic);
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

  // The style sheet puts the message after an invisible copy of the line.
  #annotate(row, line) {
    const { severity, message } = this.#marks.get(line);
    const start = this.#lineStarts[line - 1];
    const end = (this.#lineStarts[line] ?? this.text.length + 1) - 1;
    row.className = severity;
    if (end - start > MAX_ANNOTATED_LENGTH) return;
    const note = document.createElement("span");
    Object.assign(note.dataset, { line: this.text.slice(start, end), message });
    note.style.textIndent = `${-this.#area.scrollLeft}px`;
    row.append(note);
  }

  #draw() {
    const { scrollTop, offsetHeight } = this.#area;
    const height = this.#lineHeight;
    const first = Math.max(Math.floor(scrollTop / height) + 1, 1);
    const last = Math.min(Math.ceil((scrollTop + offsetHeight) / height), this.#lineStarts.length);
    const rows = [];
    for (let line = first; line <= last; line++) {
      const row = document.createElement("div");
      row.textContent = line;
      if (this.#marks.has(line)) this.#annotate(row, line);
      rows.push(row);
    }
    this.#rows.replaceChildren(...rows);
    this.#rows.style.top = `${-(scrollTop % height)}px`;
  }
}
