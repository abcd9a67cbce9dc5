// Requests to the server. The token lives in its field alone, and goes when the page does.
import { $ } from "./dom.js";

// A refusal in the server's words, or one of the page's own, which has no status.
export class Problem extends Error {
  constructor({ detail, status = 0, title = "Failed", diagnostics = [] }) {
    super(detail);
    Object.assign(this, { status, title, diagnostics });
  }

  get wantsToken() {
    return this.status === 401 || this.status === 403;
  }
}

export const token = () => $("token").value.trim();

export function address(path, parameters = {}) {
  const url = new URL(path, location.origin + location.pathname);
  url.search = String(new URLSearchParams(parameters)).replaceAll("%2C", ",");
  return url.href;
}

// Gives the text of a reply, or throws a Problem.
export async function fetchText(url, options = {}) {
  let response, text;
  try {
    response = await fetch(url, options);
    text = await response.text();
  } catch {
    throw new Problem({
      title: "No answer",
      detail: `The server at ${location.host} does not answer. ` +
              "It may be stopped, or the network may be down.",
    });
  }
  if (response.ok) return text;
  const isOurs = response.headers.get("Content-Type")?.startsWith("application/problem+json");
  throw new Problem(isOurs ? parse(text) : {
    status: response.status,
    title: response.statusText,
    detail: `The request got status ${response.status}, perhaps from a proxy.`,
  });
}

function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    throw new Problem({ detail: "The reply is not JSON. Does a proxy answer for the server?" });
  }
}

// Gives the JSON of a reply, or throws a Problem. With a `body` it is a POST.
export async function call(url, { signal, body }) {
  const headers = { Accept: "application/json" };
  if (!/^[!-~]*$/.test(token()))
    throw new Problem({ status: 401, title: "Unauthorized", detail: "A token is one ASCII word." });
  if (token()) headers.Authorization = `Bearer ${token()}`;
  const text = await fetchText(url, { method: body ? "POST" : "GET", headers, body, signal });
  signal.throwIfAborted();
  return parse(text);
}

export function askForToken(problem) {
  const wasHidden = $("sign-in").hidden;
  $("sign-in").hidden = false;
  $("token-reason").textContent =
    problem.status === 403 ? problem.message
    : token() ? "The server does not accept that token."
    : "This server needs a token.";
  if (!wasHidden) return;
  $("token").focus();
  $("token").select();
}
