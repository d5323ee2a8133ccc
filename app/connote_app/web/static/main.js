// Draws the view that the address names, and again whenever the address changes.

import { loadCatalog, samePin } from "./catalog.js";
import { h, put } from "./dom.js";
import { domainView } from "./domain-view.js";
import { mentionsView } from "./mentions-view.js";
import { arrive, forgetPlaces, leave, placeAt, returnTo } from "./place.js";
import { reviewView } from "./review-view.js";
import { address, changed, current, currentPin, fieldsOf, go } from "./route.js";
import { failure, filled, keyForm, loading, notice, refresh } from "./states.js";
import { domainTree } from "./tree.js";
import { followStore, isGone, showVersions } from "./versions.js";
import { wordView } from "./word-view.js";

const TABS = { domain: "Domains", word: "Word", review: "Review" };
const VIEWS = new Map([
  ["domain", { tab: "domain", draw: domainView }],
  ["mentions", { tab: "domain", draw: mentionsView }],
  ["word", { tab: "word", draw: wordView }],
  ["review", { tab: "review", draw: reviewView }],
]);
const LOOK_AGAIN_MS = 3000;
/** After this long, the last view no longer stays under the new address. */
const SLOW_MS = 500;
const [main, side, tabs] = ["main", "side", "views"].map((id) => document.getElementById(id));
/** Where each tab was left, so that it leads back there. */
const visited = new Map();
let catalog = null;
let latest = 0;

async function show({ afresh = false } = {}) {
  const turn = ++latest;
  const from = leave();
  const isReturn = !afresh && history.state !== null; // Only entries that were shown have a state.
  const { view, query } = current();
  const { tab, draw } = VIEWS.get(view) ?? { draw: missingView };
  const slow = setTimeout(() => turn === latest && put(main, loading("Loading…")), SLOW_MS);
  let page, place;
  try {
    const wanted = currentPin();
    if (!catalog || !samePin(wanted, catalog.pin) || isGone(catalog)) {
      side.hidden = true;
      put(main, loading("Loading…"));
      const loaded = await loadCatalog(wanted).catch((error) => {
        if (turn === latest) catalog = null;
        throw error;
      });
      if (turn !== latest) return;
      open(loaded, wanted);
    }
    // The address names the exact model, so whoever is given it sees these figures.
    history.replaceState("shown", "", changed({}, catalog.pin));
    visited.set(tab, { view, fields: fieldsOf(query) });
    place = isReturn && placeAt(location.hash);
    page = place ? place.page : await draw(catalog, query);
    if (!place) await filled(page.content);
  } catch (error) {
    page = failedPage(error);
    if (error.status === 503) setTimeout(() => turn === latest && refresh(), LOOK_AGAIN_MS);
  }
  clearTimeout(slow);
  if (turn !== latest) return;
  document.title = `${page.title} · Connote`;
  showTabs(tab);
  showVersions(catalog);
  side.hidden = !catalog || tab !== "domain" || catalog.nodes.length === 1;
  if (!side.hidden) side.firstChild.select(page.node, page.kind);
  if (place) returnTo(place);
  else arrive(page, !page.failed && location.hash, from);
}

function open(loaded, wanted) {
  if (catalog && samePin(loaded.pin, catalog.pin)) catalog.versions = loaded.versions;
  else put(side, domainTree((catalog = loaded)));
  catalog.instead = wanted.fingerprint && !samePin(wanted, catalog.pin) ? wanted.model : null;
}

function showTabs(chosen) {
  const link = ([tab, label]) => {
    const { view, fields } = visited.get(tab) ?? { view: tab };
    return h(
      "a",
      { id: `view-${tab}`, href: address(view, fields), "aria-current": tab === chosen && "page" },
      label,
    );
  };
  put(tabs, Object.entries(TABS).map(link));
}

const failedPage = (error) =>
  error.code === "invalid_api_key"
    ? { title: "API key", content: keyForm(), failed: true }
    : { title: "Problem", content: failure(error, refresh), failed: true };

function missingView() {
  return {
    title: "No such view",
    content: notice("There is no such view", h("a", { href: address("domain") }, "Go to the domains")),
  };
}

function lookAtStore() {
  const asked = catalog;
  return asked && !document.hidden && followStore(asked, () => asked === catalog);
}

async function keepLooking() {
  await lookAtStore();
  setTimeout(keepLooking, LOOK_AGAIN_MS);
}

document.getElementById("skip").addEventListener("click", () => main.focus());
document.addEventListener("click", ({ target, ctrlKey, metaKey, defaultPrevented }) => {
  if (target.closest("a")?.href === location.href && !ctrlKey && !metaKey && !defaultPrevented)
    go(location.hash);
});
document.addEventListener("visibilitychange", lookAtStore);
addEventListener("hashchange", () => {
  show();
  lookAtStore();
});
addEventListener("redraw", () => show({ afresh: true }));
addEventListener("refresh", () => {
  catalog = null;
  forgetPlaces();
  show({ afresh: true });
});
show();
keepLooking();
