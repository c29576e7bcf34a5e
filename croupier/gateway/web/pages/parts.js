// What the pages share: an answer that loads, a list that pages, and a coup's heading.

import { drawTags } from "../draw/results.js";
import { h, redraw } from "../lib/dom.js";
import { moment } from "../lib/format.js";
import { msg, t } from "../lib/language.js";

const PAGE_SIZE = 20;
const FAULTS = {
  offline: msg("There is no connection to the table."),
  cut_off: msg("We are cut off from the table for now."),
  archive_offline: msg("The archive is not available just now. Play is not affected."),
  rate_limited: msg("Too many requests. Wait a moment, then try again."),
  not_signed_in: msg("Sign in to see your bets."),
  already_queried: msg("This coup cannot be queried again."),
};

export const faultWords = ({ code }) =>
  FAULTS[code] ? t(FAULTS[code]) : t("The table could not answer that.");

function drawFault(error, retry) {
  return h(
    "div.fault",
    { role: "alert" },
    h("p", {}, faultWords(error)),
    h("button.button.small", { onclick: retry }, t("Try again")),
  );
}

/** An element that shows `draw(await ask())`. Of several loads, only the last one asked counts. */
export function loaded(ask, draw) {
  const element = h("div", {}, h("p.quiet", {}, t("Loading…")));
  let latest = 0;
  async function refresh() {
    const turn = (latest += 1);
    const [answer, error] = await ask().then(
      (data) => [data, null],
      (fault) => [null, fault],
    );
    if (turn !== latest) return;
    redraw(element, [answer, error?.code], () =>
      error ? drawFault(error, refresh) : draw(answer),
    );
  }
  refresh();
  return { element, refresh };
}

/** A list, newest first, a page at a time. */
export function paged({ requests }, { question, itemsOf, drawItem, ifEmpty }) {
  const cursors = [null];
  let isTurning = false;

  // Two searches that find the same may need different words, so the question is among the facts.
  async function query() {
    const asked = { ...question(), cursor: cursors.at(-1), limit: PAGE_SIZE };
    return { ...(await requests.query(asked)), asked };
  }

  async function turn(move) {
    // A second press must not turn a second page before this one is seen.
    if (isTurning) return;
    isTurning = true;
    move();
    await list.refresh();
    isTurning = false;
    reveal();
  }

  function restart() {
    cursors.splice(1);
    return list.refresh();
  }

  function reveal(top = list.element) {
    list.element.focus({ preventScroll: true });
    top.scrollIntoView();
  }

  function draw(page) {
    const items = itemsOf(page);
    if (!items.length && !page.next && cursors.length === 1) return h("p.quiet", {}, ifEmpty());
    const button = (text, move) =>
      h("button.button", { "data-key": text, onclick: () => turn(move) }, text);
    return [
      h("ol.entries", {}, items.map(drawItem)),
      h(
        "div.pager",
        {},
        cursors.length > 1 && button(t("Newer"), () => cursors.pop()),
        page.next
          ? button(t("Older"), () => cursors.push(page.next))
          : h("p.quiet", {}, t("There is nothing older.")),
      ),
    ];
  }

  const list = loaded(query, draw);
  list.element.tabIndex = -1;
  return { ...list, restart, reveal };
}

/** Disabling a button while it works would drop the focus. */
export const isBusy = (button) => button.matches("[aria-disabled=true]");

export const numberField = (id, placeholder) =>
  h("input", { id, type: "number", min: 1, max: 1e12, placeholder });

/** A form for one optional number: of a coup, or of a shoe. */
export function numberForm(id, { label, placeholder, go }, onSubmit) {
  const field = numberField(id, placeholder);
  let value = null;
  const onsubmit = (event) => {
    event.preventDefault();
    value = Number(field.value) || null;
    onSubmit();
  };
  const element = h(
    "form.tools",
    { onsubmit },
    h("label", { for: id }, label),
    field,
    h("button.button.small", {}, go),
  );
  return { element, value: () => value };
}

export const entryHeading = (title, at, ...more) =>
  h("div.entry-head", {}, h("h3", {}, title), h("time.quiet", { datetime: at }, moment(at)), more);

export function coupHeading(past) {
  const isCorrected = past.revision > 1 && past.status === "confirmed";
  return entryHeading(
    t("Coup {coup}", past),
    past.at,
    h(
      "p.tags",
      {},
      drawTags(past),
      isCorrected && h("span.tag", { "data-kind": "void" }, t("Corrected")),
    ),
    past.call && h("p.entry-call", { lang: "fr" }, past.call),
  );
}

export function drawTable(headings, rows) {
  const row = ([first, ...rest]) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, first),
      rest.map((cell) => h("td", {}, cell)),
    );
  const head = h(
    "tr",
    {},
    headings.map((text) => h("th", { scope: "col" }, text)),
  );
  return h("table.figures", {}, h("thead", {}, head), h("tbody", {}, rows.map(row)));
}
