// The page on which a player checks a finished virtual shoe.

import { download, h, put } from "../lib/dom.js";
import { msg, t } from "../lib/language.js";
import { isRed, shortName } from "../play/cards.js";
import { commitmentSeen, firstStrayCoup, givesCommitment, isWholeDecks } from "../play/shoe.js";
import { loaded, numberForm } from "./parts.js";

export const VIRTUAL_SHOE = msg(
  "The shoe is virtual. Before its first coup the table publishes a commitment: the SHA-256 of a secret salt and the cards in order. When the shoe ends the table reveals both, so that you can check that no card was moved.",
);

const MARKS = { pass: "✓", fail: "✗", open: "?" };
const VERDICTS = {
  pass: msg("Shoe {shoe} passes every check"),
  open: msg("Shoe {shoe} passes the checks that could be made here"),
  fail: msg("Shoe {shoe} fails the check: save it, and tell the operator"),
};

/** Each is `[verdict, text]`. A check that could not be made is `open`. */
function findings(shoe, isIntact, seen, stray) {
  const judge = (holds, ifSo, ifNot) => (holds ? ["pass", ifSo] : ["fail", ifNot]);
  const whenSeen = seen?.isEarly
    ? msg("It is the commitment that this browser saw before the shoe’s first coup.")
    : msg(
        "It is the commitment that this browser saw on joining, while the shoe was still sealed.",
      );
  return [
    isIntact === null
      ? [
          "open",
          msg("This browser will not compute SHA-256. Save the shoe and use the command below."),
        ]
      : judge(
          isIntact,
          msg("Its salt and its cards give its commitment."),
          msg("Its salt and its cards do not give its commitment."),
        ),
    seen
      ? judge(
          seen.commitment === shoe.commitment,
          whenSeen,
          msg("It is not the commitment that this browser saw while the shoe was in play."),
        )
      : [
          "open",
          msg(
            "This browser did not see the commitment while the shoe was in play. Compare it with one that you noted.",
          ),
        ],
    judge(
      isWholeDecks(shoe.cards),
      msg("Its cards are six whole decks."),
      msg("Its cards are not six whole decks."),
    ),
    judge(
      stray === null,
      msg(
        "Its coups ({coups}) were dealt from it in order, and each result follows from the cards.",
      ),
      msg("Coup {stray} is not what the shoe’s next cards give."),
    ),
  ];
}

function drawCheck({ shoe, isIntact }, view) {
  if (!shoe)
    return h(
      "p.quiet",
      {},
      t("No such shoe has been opened. A shoe’s order stays secret until it ends."),
    );
  const stray = firstStrayCoup(shoe);
  const found = findings(shoe, isIntact, commitmentSeen(view, shoe.shoe), stray);
  const verdict = ["fail", "open", "pass"].find((one) => found.some(([other]) => one === other));
  const facts = { shoe: shoe.shoe, stray, coups: shoe.coups.length };
  const name = `shoe-${view.table}-${shoe.shoe}.json`;
  const save = () => download(name, "application/json", JSON.stringify(shoe));
  const line = ([one, text]) =>
    h("li", { "data-verdict": one }, h("b", { "aria-hidden": "true" }, MARKS[one]), t(text, facts));
  const fact = (term, value) => [h("dt", {}, term), h("dd", {}, value)];
  const cards = shoe.cards.map((card) =>
    h("span", { class: isRed(card) && "is-red" }, shortName(card)),
  );
  return [
    h("h3.verdict", { "data-verdict": verdict }, t(VERDICTS[verdict], facts)),
    h("ul.findings", {}, found.map(line)),
    h(
      "dl.evidence",
      {},
      fact(t("Commitment"), h("code.digest", {}, shoe.commitment)),
      fact(t("Salt"), h("code.digest", {}, shoe.salt)),
      fact(t("To check it without this page"), h("code.digest", {}, `croupier check-shoe ${name}`)),
    ),
    h("p", {}, h("button.button", { id: "save-shoe", onclick: save }, t("Save this shoe"))),
    h("details", {}, h("summary", {}, t("The cards, in order")), h("p.order", {}, cards)),
  ];
}

export function shoePage({ feed }) {
  const words = { label: t("Shoe"), placeholder: t("the last"), go: t("Check") };
  const form = numberForm("shoe-number", words, start);
  const result = h("div", { "aria-live": "polite" });
  let check = null;

  async function ask() {
    try {
      const shoe = await feed.requests.query({ ask: "revealed_shoe", shoe: form.value() });
      return { shoe, isIntact: await givesCommitment(shoe) };
    } catch (error) {
      if (error.code === "not_found") return {};
      throw error;
    }
  }

  function start() {
    check = loaded(ask, (answer) => drawCheck(answer, feed.shown));
    put(result, check.element);
  }

  // A verdict must not stand beneath another shoe's number.
  form.element.addEventListener("input", () => {
    check = null;
    put(result);
  });
  start();
  return {
    content: [
      h("div.page-head", {}, h("h2", {}, t("Check a shoe")), form.element),
      h("p", {}, t(VIRTUAL_SHOE)),
      result,
    ],
    refresh: () => check?.refresh(),
  };
}
