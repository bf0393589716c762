// Calls to the server's JSON API.

/**
 * The answer's JSON, if it has any. A refusal is thrown as an Error that is fit to show.
 * @param {"GET" | "POST" | "PUT" | "PATCH" | "DELETE"} method
 * @param {string} path
 * @param {unknown} [body] A file goes as it is.
 * @returns {Promise<any>}
 */
export async function api(method, path, body) {
  const response = await fetch(path, {
    method,
    headers: { "Content-Type": "application/json" },
    body: body instanceof Blob ? body : JSON.stringify(body),
  }).catch(() => {
    throw new Error("The server can't be reached. Check your connection and try again.");
  });
  const answer = await response.json().catch(() => undefined);
  if (response.ok) return answer;
  throw new Error(answer?.detail ?? `The server answered ${response.status}. Please try again.`);
}

/** The id of the player whom this browser is known as, or "" for a visitor. */
export function playerId() {
  return document.body.dataset.player ?? "";
}

/**
 * Make a visitor a guest. Someone who is already known stays as they are.
 * @param {string} [name]
 */
export async function ensureGuest(name) {
  if (playerId()) return;
  // Another tab may have become somebody since this page loaded, and a new guest would replace them.
  const known = localStorage.known && (await api("GET", "/api/me").catch(() => undefined));
  const player = known || (await api("POST", "/api/guests", name?.trim() ? { name } : {})).player;
  document.body.dataset.player = player.id;
  localStorage.known = "yes";
}

localStorage.known = playerId() && "yes";
