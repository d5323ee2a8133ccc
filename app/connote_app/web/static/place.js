// Keeps the reader's place: pages that were left are kept whole for Back, and a redrawn control stays put.

import { put } from "./dom.js";

const KEPT_PAGES = 20;
const main = document.getElementById("main");
const kept = new Map();
let onShow = null;

history.scrollRestoration = "manual";

/** Note where the reader is, before anything changes. */
export function leave() {
  if (!onShow) return null;
  const focused = document.activeElement;
  const place = { ...onShow, focused, top: focused.getBoundingClientRect().top, scroll: scrollY };
  if (place.address) kept.set(place.address, place);
  if (kept.size > KEPT_PAGES) kept.delete(kept.keys().next().value);
  onShow = { page: null };
  return place;
}

export const placeAt = (address) => kept.get(address);

export function forgetPlaces() {
  kept.clear();
  onShow &&= { page: null };
}

export function returnTo({ page, address, focused, scroll }) {
  onShow = { page, address };
  put(main, page.content);
  page.onreturn?.();
  (focused.isConnected ? focused : main).focus({ preventScroll: true });
  scrollTo(0, scroll);
}

/** Show a new page. Without an `address`, it is not kept. `from` is what `leave` gave. */
export function arrive(page, address, from) {
  onShow = { page, address };
  put(main, page.content);
  const same = from?.focused.id && from.focused !== main && document.getElementById(from.focused.id);
  const start = main.querySelector("[data-start]");
  if (same && main.contains(same)) scrollBy(0, same.getBoundingClientRect().top - from.top);
  else scrollTo(0, 0);
  const isInTree = document.activeElement.closest("aside");
  (start || same || (from && !isInTree ? main : null))?.focus({ preventScroll: true });
}
