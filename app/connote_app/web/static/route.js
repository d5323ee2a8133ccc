// All of a view's state is in the address, after the #: it can be shared, and no server logs it.

export function current() {
  const [, view, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/s);
  return { view: view || "domain", query: new URLSearchParams(query) };
}

/** The fields that say which model an address shows. */
export function currentPin() {
  const { query } = current();
  return { model: query.get("model"), fingerprint: query.get("fingerprint") };
}

/** A list repeats its name. The model on show goes along, unless `pin` names another. */
export function address(view, fields = {}, pin = currentPin()) {
  const pairs = Object.entries({ ...fields, model: pin.model, fingerprint: pin.fingerprint })
    .flatMap(([name, value]) => [value].flat().map((each) => [name, each]))
    .filter(([, value]) => value);
  return `#/${view}${pairs.length ? "?" : ""}${new URLSearchParams(pairs)}`;
}

export const fieldsOf = (query) =>
  Object.fromEntries([...query.keys()].map((name) => [name, query.getAll(name)]));

/** The view on show, with some fields changed or on another model. */
export function changed(fields, pin) {
  const { view, query } = current();
  return address(view, { ...fieldsOf(query), ...fields }, pin);
}

/** Going where one already is asks again, which is what a reader wants after a failure. */
export function go(target) {
  if (new URL(target, location).href === location.href) dispatchEvent(new Event("redraw"));
  else location.hash = target;
}
