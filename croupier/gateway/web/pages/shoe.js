// The page on which a player checks a finished virtual shoe.

import { download, h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { isRed, shortName } from "../play/cards.js";
import { commitmentSeen, digestOf, firstStrayCoup, isWholeDecks } from "../play/shoe.js";
import { loaded, numberForm } from "./parts.js";

const MARKS = { pass: "✓", fail: "✗", open: "?" };

/** Each is `[verdict, key of its words]`. A check that could not be made is `open`. */
function findings(shoe, digest, seen, stray) {
  const judge = (key, holds) => (holds ? ["pass", `${key}.pass`] : ["fail", `${key}.fail`]);
  const memory = () => {
    if (!seen) return ["open", "seen.open"];
    if (seen.commitment !== shoe.commitment) return ["fail", "seen.fail"];
    return ["pass", seen.isEarly ? "seen.pass" : "seen.late"];
  };
  return [
    digest === null ? ["open", "digest.open"] : judge("digest", digest === shoe.commitment),
    memory(),
    judge("decks", isWholeDecks(shoe.cards)),
    judge("order", stray === null),
  ];
}

function drawCheck({ shoe, digest }, view) {
  if (!shoe) return h("p.quiet", {}, t("check.none"));
  const stray = firstStrayCoup(shoe);
  const found = findings(shoe, digest, commitmentSeen(view, shoe.shoe), stray);
  const verdict = ["fail", "open", "pass"].find((one) => found.some(([other]) => one === other));
  const facts = { shoe: shoe.shoe, stray, coups: shoe.coups.length };
  const name = `shoe-${view.table}-${shoe.shoe}.json`;
  const save = () => download(name, "application/json", JSON.stringify(shoe));
  const line = ([one, key]) =>
    h(
      "li",
      { "data-verdict": one },
      h("b", { "aria-hidden": "true" }, MARKS[one]),
      t(`check.${key}`, facts),
    );
  const fact = (key, value) => [h("dt", {}, t(`check.${key}`)), h("dd", {}, value)];
  const cards = shoe.cards.map((card) =>
    h("span", { class: isRed(card) && "is-red" }, shortName(card)),
  );
  return [
    h("h3.verdict", { "data-verdict": verdict }, t(`check.${verdict}`, facts)),
    h("ul.findings", {}, found.map(line)),
    h(
      "dl.evidence",
      {},
      fact("commitment", h("code.digest", {}, shoe.commitment)),
      fact("salt", h("code.digest", {}, shoe.salt)),
      fact("command", h("code.digest", {}, `croupier check-shoe ${name}`)),
    ),
    h("p", {}, h("button.button", { id: "save-shoe", onclick: save }, t("check.save"))),
    h("details", {}, h("summary", {}, t("check.cards")), h("p.order", {}, cards)),
  ];
}

export function shoePage({ feed }) {
  const form = numberForm("shoe-number", "check", () => check.refresh());
  async function ask() {
    try {
      const shoe = await feed.requests.query({ ask: "revealed_shoe", shoe: form.value() });
      return { shoe, digest: await digestOf(shoe) };
    } catch (error) {
      if (error.code === "not_found") return {};
      throw error;
    }
  }
  const check = loaded(ask, (answer) => drawCheck(answer, feed.shown));
  check.element.setAttribute("aria-live", "polite");
  return {
    content: [
      h("div.page-head", {}, h("h2", {}, t("check.title")), form.element),
      h("p", {}, t("help.virtual")),
      check.element,
    ],
  };
}
