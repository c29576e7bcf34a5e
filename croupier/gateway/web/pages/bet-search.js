// The form that narrows the betting list to one coup, or to one of the player's own days.

import { h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { numberField } from "./parts.js";

/** Not always 24 hours long. */
function periodOf(day) {
  const [since, until] = [new Date(`${day}T00:00`), new Date(`${day}T00:00`)];
  until.setHours(24);
  return { since: since.toISOString(), until: until.toISOString() };
}

export function betSearch(onChange) {
  const coup = numberField("bets-coup");
  const day = h("input", { id: "bets-day", type: "date", min: "2000-01-01", max: "2199-12-31" });
  const everything = h(
    "button.button.small",
    { id: "bets-all", type: "button", hidden: true, onclick: clear },
    t("Show all"),
  );
  const go = h("button.button.small", { id: "bets-search" }, t("Search"));
  let terms = {};

  function search() {
    terms = {
      ...(coup.value && { coup: Number(coup.value) }),
      ...(day.value && periodOf(day.value)),
    };
    everything.hidden = !coup.value && !day.value;
    return onChange();
  }

  function showCoup(number) {
    [coup.value, day.value] = [number, ""];
    return search();
  }

  function clear() {
    go.focus();
    showCoup("");
  }

  function onsubmit(event) {
    event.preventDefault();
    search();
  }

  const element = h(
    "form.tools.search",
    { role: "search", onsubmit },
    h("label", {}, t("Coup"), coup),
    h("label", {}, t("Date"), day),
    go,
    everything,
  );
  return { element, showCoup, terms: () => terms, isActive: () => !everything.hidden };
}
