// Text reaches the page only as text nodes and values; the page's policy forbids the calls that
// would parse it as markup.

export const $ = (id) => document.getElementById(id);

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

// An empty message hides its place.
export function showMessage(id, text) {
  if ($(id).textContent !== text) $(id).textContent = text;
  $(id).hidden = !text;
}

// Leaves a list alone that has these entries, since it may be open.
export function offer(select, names) {
  if (String([...select.options].map(({ value }) => value)) !== String(names))
    select.replaceChildren(...names.map((name) => new Option(name, name)));
}

export function sizeText(bytes) {
  const power = Math.min(Math.floor(Math.log2(bytes || 1) / 10), 4);
  if (power === 0) return `${bytes} bytes`;
  return `${Number((bytes / 1024 ** power).toFixed(1))}\u00a0${"KMGT"[power - 1]}iB`;
}
