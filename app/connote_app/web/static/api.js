// Requests to the public routes. Addresses are relative, so the page works under a proxy's prefix.

const KEY = "connote-api-key";
const KEPT_REPLIES = 40;
const replies = new Map();

export class Problem extends Error {
  constructor({ message, code, candidates = [] }, status) {
    super(message);
    Object.assign(this, { code, candidates, status });
  }
}

export const storedKey = () => sessionStorage.getItem(KEY);
export const hasKey = () => storedKey() !== null;

export function setKey(key) {
  if (key === null) sessionStorage.removeItem(KEY);
  else sessionStorage.setItem(KEY, key);
  replies.clear();
}

/** A version never changes, so its answers are kept for going back and forth. */
export async function get(route, query = {}) {
  const url = `v1/${route}?${new URLSearchParams(Object.entries(query).filter(([, value]) => value != null))}`;
  if (!query.model) return request(url);
  if (!replies.has(url)) replies.set(url, await request(url));
  const reply = replies.get(url);
  if (replies.size > KEPT_REPLIES) replies.delete(replies.keys().next().value);
  return reply;
}

export const post = (route, body) => request(`v1/${route}`, JSON.stringify(body));

export function authorization() {
  if (!hasKey()) return {};
  // A header holds bytes, and the server compares the key's UTF-8.
  const bytes = new TextEncoder().encode(storedKey());
  return { authorization: `Bearer ${String.fromCharCode(...bytes)}` };
}

async function request(url, body) {
  const headers = { ...authorization(), ...(body && { "content-type": "application/json" }) };
  const response = await fetch(url, { method: body ? "POST" : "GET", headers, body }).catch(() => {
    throw new Problem(
      { message: "The server cannot be reached. Check that it is running, then try again." },
      0,
    );
  });
  const reply = await response.json().catch(() => null);
  if (response.ok && reply) return reply;
  const unreadable = { message: `The server's reply (status ${response.status}) cannot be read. Try again.` };
  throw new Problem(reply?.error ?? unreadable, response.status);
}
