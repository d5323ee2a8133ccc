// The word that a reader followed into a domain, whether or not the domain's ranking lists it.

import { mentionsAddress, wordLink, wordList } from "./controls.js";
import { h } from "./dom.js";
import { counted, signed } from "./format.js";
import { changed } from "./route.js";
import { region } from "./states.js";
import { lookUp } from "./word-view.js";

export function wordHere(catalog, node, word) {
  const note = (...parts) =>
    h("p.note", null, parts, " ", h("a", { href: changed({ word: null }) }, "Stop following it"));
  const absent = () => note(`No review in ${node.name} uses “${word}”.`);
  const load = async () => {
    const reply = await lookUp(catalog, word);
    const use = reply.domains.find(({ id }) => id === node.id);
    if (!use?.count) return absent();
    const near = use.neighbors.map((each) => each.word);
    return note(
      h("b", null, wordLink(reply.word)),
      ` has ${counted(use.count, "use")} here`,
      Boolean(use.polarity) && `, and a polarity of ${signed(use.polarity)} on a scale of −1 to +1`,
      ". ",
      near.length > 0 && ["Nearest words: ", wordList(near), h("br")],
      catalog.has.examples === "all" &&
        h("a", { href: mentionsAddress(node, reply.word, { exact: "1" }) }, "Read its sentences"),
    );
  };
  return region("", load, (error) => (error.code === "unknown_word" ? absent() : null));
}
