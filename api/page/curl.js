// A request as a command for a POSIX shell. The shell expands nothing of the user's text.

// A terminal acts on these when they are pasted, or hides them from whoever reads the command.
const UNSAFE_TO_PASTE = /[^\P{C}\n]/u;

const quoted = (word) => `'${word.replaceAll("'", "'\\''")}'`;

function base64Lines(text) {
  const bytes = new TextEncoder().encode(text);
  let lines = "";
  for (let at = 0; at < bytes.length; at += 57)
    lines += `${btoa(String.fromCharCode(...bytes.subarray(at, at + 57)))}\n`;
  return lines;
}

// `body` ends in a line end, as a here-document must. The token itself is never written.
export function curlCommand({ url, body, hasToken, outputFile }) {
  const curl = [
    "curl --fail-with-body --data-binary @-",
    ...(hasToken ? ['-H "Authorization: Bearer $ACCKILN_TOKEN"'] : []),
    ...(outputFile ? [`-o ${quoted(outputFile)}`] : []),
    `\\\n  ${quoted(url)}`,
  ].join(" ");
  const isEncoded = UNSAFE_TO_PASTE.test(body);
  const lines = isEncoded ? base64Lines(body) : body;
  let end = "EOF";
  for (let count = 1; lines.includes(end); count++) end = `EOF_${count}_`;
  const start = isEncoded ? `base64 -d <<'${end}' | ${curl}` : `${curl} <<'${end}'`;
  return `${start}\n${lines}${end}\n`;
}
