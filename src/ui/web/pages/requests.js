// Asks the operator's routes, with the token.

/** Milliseconds after which a request counts as lost. A repair may read a long log before it is answered. */
const PATIENCE = { GET: 8_000, POST: 60_000 };

/** Kibitz answered, and said no. Any other failure means that it was not reached. */
export class Refusal extends Error {}

/** The token is kept for this tab alone, and taken off the address so that a projector does not show it. */
function takeToken() {
  if (location.hash.length > 1) sessionStorage.setItem("token", encodeURIComponent(location.hash.slice(1)));
  history.replaceState(null, "", location.pathname + location.search);
}
takeToken();
addEventListener("hashchange", takeToken);

/**
 * @param {string} path
 * @param {object} [body]
 */
export async function request(path, body) {
  const method = body ? "POST" : "GET";
  const response = await fetch(`/operator/${path}`, {
    method,
    body: body && JSON.stringify(body),
    headers: { Authorization: `Bearer ${sessionStorage.getItem("token")}` },
    signal: AbortSignal.timeout(PATIENCE[method]),
  });
  if (response.status === 413) throw new Refusal("That text is too long: paste one game at a time");
  // A proxy in front of Kibitz answers so while Kibitz is away.
  if (response.status >= 500) throw new Error(response.statusText);
  if (!response.ok) throw new Refusal(await response.text());
  return response;
}
