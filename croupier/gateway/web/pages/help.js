// The rules and the pay table, written out from the terms that the table is running with.

import { drawPastRows } from "../draw/results.js";
import { h } from "../lib/dom.js";
import { listOf, money, number, percent } from "../lib/format.js";
import { msg, t, tn } from "../lib/language.js";
import { betName, chanceName, evenChanceNames, toOne } from "../lib/names.js";
import { sourcesOf } from "../video/sources.js";
import { keyboardHelp } from "./help-keys.js";
import { drawTable, loaded } from "./parts.js";
import { VIRTUAL_SHOE } from "./shoe.js";

const EXAMPLE = {
  black: ["9H", "KS", "4D", "QC"],
  red: ["7C", "JD", "9S", "TH"],
  black_total: 33,
  red_total: 36,
  winner: "black",
};

// A bet is explained by the conditions on which its payoff wins.
const CONDITIONS = {
  red: msg("The Rouge row has the lower total."),
  black: msg("The Noir row has the lower total."),
  tie: msg("The rows tie."),
  couleur: msg("The first card of the Noir row has the winning row’s colour."),
  inverse: msg("The first card of the Noir row does not have the winning row’s colour."),
};

const COVERED = { insured: msg("Even chance, insured"), prison: msg("Even chance, prison") };

function factsOf(terms, info, { limits, unit }) {
  const seconds = (ms) => number(ms / 1000);
  return {
    min: money(limits.min),
    max: money(limits.max),
    unit: money(unit),
    premium: percent(info.pay_table.premium_percent / 100, 0),
    chances: evenChanceNames(),
    totals: listOf(terms.exact_totals.map(String)),
    betting: seconds(terms.betting_ms),
    pause: seconds(terms.pause_ms),
    draw: seconds(terms.draw_ms),
  };
}

function payRow({ bet, total, pays, return_to_player }) {
  const name = COVERED[bet] ? t(COVERED[bet]) : betName({ on: bet, total });
  return [name, toOne(pays), percent(return_to_player, 2)];
}

function paceOf({ mode, betting_ms }) {
  if (mode === "timed")
    return msg(
      "This table runs by the clock: {betting} s to bet and confirm, a pause of {pause} s, and {draw} s for the draw and the result.",
    );
  return betting_ms
    ? msg(
        "The croupier opens betting. It closes after {betting} s, or sooner if the croupier calls “Rien ne va plus”.",
      )
    : msg("Betting lasts from the croupier’s “Faites vos jeux” to “Rien ne va plus”.");
}

function drawTerms(terms, info, account) {
  const { isAtCasino } = account;
  const facts = factsOf(terms, info, account.player ?? terms);
  const say = (...texts) => texts.filter(Boolean).map((text) => h("p", {}, t(text, facts)));
  const section = (title, ...parts) => h("section", {}, h("h3", {}, title), parts);
  const define = (name, ...texts) => [
    h("dt", {}, name),
    h(
      "dd",
      {},
      texts
        .filter(Boolean)
        .map((text) => t(text, facts))
        .join(" "),
    ),
  ];
  const explain = ({ on, winner, colour, names_total }) =>
    define(
      chanceName(on),
      CONDITIONS[winner],
      CONDITIONS[colour],
      names_total &&
        msg("The Noir row must end on the total that you name. This table offers {totals}."),
    );
  const offered = info.pay_table.payoffs.filter(
    ({ names_total }) => !names_total || terms.exact_totals.length,
  );
  const decks = tn(
    "The shoe holds {count} deck of 52 cards.",
    "The shoe holds {count} decks of 52 cards.",
    terms.decks,
  );
  const cut = tn(
    "The shoe is changed when a coup ends with {count} card or fewer left.",
    "The shoe is changed when a coup ends with {count} cards or fewer left.",
    terms.cut,
  );
  const isTimed = terms.mode === "timed";
  return h(
    "div.prose",
    {},
    section(
      t("The coup"),
      h(
        "p",
        {},
        decks,
        " ",
        t(
          "An ace counts 1, a picture 10, and any other card its number. Two rows are dealt, Noir first and then Rouge, each until it totals 31 or more. The lower total wins.",
        ),
      ),
      drawPastRows(EXAMPLE),
      say(
        msg(
          "Here Noir wins, 33 to 36. The very first card is red, not the winner’s colour, so Inverse wins too. The croupier names only Rouge and Couleur: “Rouge perd et la couleur”.",
        ),
      ),
    ),
    section(
      t("Placing a slip"),
      say(
        msg(
          "Choose a chip, place it on the layout, and press Confirm. Only a confirmed slip plays: dashed chips cost nothing and win nothing. Until betting closes you can change your slip, or clear it, and confirm again.",
        ),
        msg("Each bet is from {min} to {max}, in steps of {unit}."),
        isAtCasino &&
          msg(
            "Your casino keeps your money. A slip is confirmed once the casino has taken its stake, and what it returns is paid to your casino account.",
          ),
        paceOf(terms),
      ),
    ),
    section(
      t("The bets"),
      h("dl", {}, offered.map(explain)),
      say(
        msg(
          "{chances} are the even chances, and you may back opposite ones together. Any other bet needs an even chance on the same slip.",
        ),
      ),
    ),
    section(
      t("When the rows tie"),
      say(
        msg("A tie on 32 to 40 returns each even chance, with its insurance."),
        msg(
          "A tie on 31 is the refait. One row alone on 31 is an ordinary win. For each even chance you choose, under its chips, what a refait does:",
        ),
      ),
      h(
        "dl",
        {},
        define(t("Half"), msg("Half the stake is lost, and half comes back.")),
        define(
          t("Insured"),
          msg(
            "You pay {premium} of the stake with the bet, and a refait returns the whole stake. The premium is kept whether you win or lose.",
          ),
        ),
        define(
          t("Prison"),
          msg(
            "The stake waits for the next coup that is not a tie, even if you leave. It comes back, without winnings, if its side wins, and is lost otherwise.",
          ),
          isAtCasino
            ? msg("When the table closes, or after 24 hours, it is surrendered for half.")
            : msg("Cashing out gives it up for half."),
        ),
      ),
    ),
    section(
      t("Pay table"),
      drawTable([t("Bet"), t("Pays"), t("Return to player")], terms.pay_table.map(payRow)),
      say(
        msg(
          "The return is the share of a bet’s cost that comes back on average. It is worked out exactly for the first coup of a fresh shoe.",
        ),
      ),
    ),
    section(
      t("No doubling up"),
      say(
        msg(
          "If you lose three coups in a row on the even chances, at least doubling your stake each time, your next stake is capped at the third plus half. After 10, 20 and 40, it is at most 60.",
        ),
      ),
    ),
    section(
      t("The shoe"),
      h(
        "p",
        {},
        terms.continuous
          ? t("A continuous shuffler takes the cards back, so every coup starts from a full shoe.")
          : cut,
      ),
      say(isTimed && VIRTUAL_SHOE),
    ),
    section(t("By keyboard"), keyboardHelp()),
    section(
      t("If something goes wrong"),
      say(
        !isTimed &&
          msg(
            "A croupier or a card reader can make a mistake. When a card is in doubt the table pauses, takes no bets and stops its countdown until the cards have been checked. The cards on the felt decide.",
          ),
      ),
      say(
        sourcesOf(info).length > 0 &&
          msg(
            "The picture runs behind the table, and can stall. Betting closes by the table’s clock, not the picture’s. Cards and results are held back to match the picture, so a late one can leave you less time to bet. “Save data” turns it off, and then nothing is held back.",
          ),
      ),
      say(
        msg(
          "A void coup returns every stake and premium. If a supervisor corrects a coup, it is settled again and the difference goes to your balance, up or down.",
        ),
        msg("A confirmed slip plays, and is paid, even if your connection drops."),
        msg(
          "To have a supervisor look at a coup, find it under My bets and choose “Query this coup”.",
        ),
      ),
    ),
  );
}

export function helpPage({ feed, account }) {
  const draw = (answer) => drawTerms(answer, feed.shown.info, account);
  const terms = loaded(() => feed.requests.query({ ask: "help" }), draw);
  return { content: [h("h2", {}, t("How to play")), terms.element], refresh: terms.refresh };
}
