// Which version is on show, which is live, and what has become of them since the page opened.

import { ask, hasKey, setKey, url } from "./api.js";
import { pinOf, samePin } from "./catalog.js";
import { h, put } from "./dom.js";
import { changed, go } from "./route.js";
import { refresh } from "./states.js";

const [controls, news] = ["versions", "news"].map((id) => document.getElementById(id));

const listed = (catalog) => catalog.versions.find(({ model }) => model === catalog.model);
export const isGone = (catalog) => !listed(catalog);

/** Read the store's list again. If the server is away, the view's own requests will say so. */
export async function followStore(catalog, isOpen) {
  const reply = await ask(url("models")).catch(() => null);
  const state = (versions) => String(versions.map((each) => [each.model, each.fingerprint, each.live]));
  if (!reply?.models.length || state(reply.models) === state(catalog.versions) || !isOpen()) return;
  catalog.versions = reply.models;
  if (isGone(catalog) || listed(catalog).fingerprint === catalog.fingerprint) showVersions(catalog);
  else refresh();
}

/** With no catalog, no version is on show. */
export function showVersions(catalog) {
  const forget = () => {
    setKey(null);
    refresh();
  };
  const hadFocus = document.activeElement.id === "version";
  put(
    controls,
    catalog && picker(catalog),
    h("a", { href: "docs" }, "API"),
    hasKey() && h("button", { type: "button", onclick: forget }, "Forget key"),
  );
  if (hadFocus) document.getElementById("version")?.focus();
  put(news, catalog && [substitution(catalog), staleness(catalog)]);
}

function picker(catalog) {
  const versions = isGone(catalog) ? [...catalog.versions, catalog] : catalog.versions;
  if (versions.length === 1) return h("span.hint", null, `Model ${catalog.model}`);
  const onchange = ({ target }) =>
    go(changed({}, pinOf(versions.find(({ model }) => model === target.value))));
  const option = (version) =>
    h(
      "option",
      { value: version.model, selected: version.model === catalog.model },
      version.model,
      version === catalog ? " (deleted)" : version.live && " (live)",
    );
  return h(
    "select",
    { id: "version", "aria-label": "Model version", onchange },
    versions.toReversed().map(option),
  );
}

/** `catalog.instead` is the model that the address named, if it could not be had. */
function substitution(catalog) {
  const { instead, model } = catalog;
  if (!instead) return null;
  const onclick = () => {
    catalog.instead = null;
    showVersions(catalog);
  };
  const cause =
    instead === model
      ? `This server’s ${model} is not the model that this address was made with.`
      : `${instead} is no longer on this server, so this is ${model}.`;
  return h(
    "p",
    null,
    `${cause} The figures may differ. `,
    h("button", { type: "button", onclick }, "Dismiss"),
  );
}

function staleness(catalog) {
  const candidates = catalog.versions.filter(({ live }) => live);
  const live =
    candidates.find(({ name }) => name === catalog.model.split("@")[0]) ?? (isGone(catalog) && candidates[0]);
  if (!live || samePin(pinOf(live), catalog.pin)) return null;
  const state = isGone(catalog) ? "has been deleted from the store" : "is not the live version";
  return h(
    "p",
    null,
    `These figures are from ${catalog.model}, which ${state}. `,
    h("button", { type: "button", onclick: () => go(changed({}, pinOf(live))) }, `Switch to ${live.model}`),
  );
}
