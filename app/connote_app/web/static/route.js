// All of a view's state is in the address, after the #: it can be shared, and no server logs it.

export function current() {
  const [, view, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/s);
  return { view: view || "domain", query: new URLSearchParams(query) };
}

/** A list repeats its name. The chosen model goes along, unless `fields` names another. */
export function address(view, fields = {}) {
  const pairs = Object.entries({ ...fields, model: fields.model ?? current().query.get("model") })
    .flatMap(([name, value]) => [value].flat().map((each) => [name, each]))
    .filter(([, value]) => value);
  return `#/${view}${pairs.length ? "?" : ""}${new URLSearchParams(pairs)}`;
}

export function go(view, fields) {
  location.hash = address(view, fields);
}
