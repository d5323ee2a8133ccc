// Requests to the public routes. Addresses are relative, so the page works under a proxy's prefix.

const KEY = "connote-api-key";
const PATIENCE_SECONDS = 30;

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
}

export function authorization() {
  if (!hasKey()) return {};
  // A header holds bytes, and the server compares the key's UTF-8.
  const bytes = new TextEncoder().encode(storedKey());
  return { authorization: `Bearer ${String.fromCharCode(...bytes)}` };
}

export const url = (route, query = {}) =>
  `v1/${route}?${new URLSearchParams(Object.entries(query).filter(([, value]) => value != null))}`;

/** A route's JSON. With a `body`, it is a POST. */
export async function ask(address, body) {
  const { response, content } = await send(address, body && JSON.stringify(body));
  return (await parsed(content)) ?? refuse(response);
}

/** A file that the server makes, under the name that it gives. */
export async function askForFile(address) {
  const { response, content } = await send(address);
  const name = response.headers.get("content-disposition")?.match(/filename\*=UTF-8''([^;]+)/)?.[1];
  return name ? new File([content], decodeURIComponent(name), content) : refuse(response);
}

async function send(address, body) {
  const headers = { ...authorization(), ...(body && { "content-type": "application/json" }) };
  const signal = AbortSignal.timeout(1000 * PATIENCE_SECONDS);
  let response, content;
  try {
    response = await fetch(address, { method: body ? "POST" : "GET", headers, body, signal });
    content = await response.blob();
  } catch {
    const message = signal.aborted
      ? `The server did not answer within ${PATIENCE_SECONDS} seconds.`
      : "The server cannot be reached. Check that it is running.";
    throw new Problem({ message }, 0);
  }
  return response.ok ? { response, content } : refuse(response, (await parsed(content))?.error);
}

const parsed = (content) => new Response(content).json().catch(() => null);

function refuse({ status }, error) {
  const foreign = {
    message: `A proxy or another server answered in Connote’s place, with status ${status}.`,
  };
  throw new Problem(error?.code && error.message ? error : foreign, status);
}
