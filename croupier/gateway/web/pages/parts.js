// What the pages share: an answer that loads, a list that pages, and a coup's heading.

import { drawTags } from "../draw/results.js";
import { h, redraw } from "../lib/dom.js";
import { moment } from "../lib/format.js";
import { hasWords, t } from "../lib/language.js";

const PAGE_SIZE = 20;

export const faultWords = ({ code }) =>
  t(hasWords(`fault.${code}`) ? `fault.${code}` : "fault.other");

function drawFault(error, retry) {
  return h(
    "div.fault",
    { role: "alert" },
    h("p", {}, faultWords(error)),
    h("button.button.small", { onclick: retry }, t("retry")),
  );
}

/** An element that shows `draw(await ask())`. Of several loads, only the last one asked counts. */
export function loaded(ask, draw) {
  const element = h("div", {}, h("p.quiet", {}, t("loading")));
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

/** A list, newest first, a page at a time. `field` names the answer's own list. */
export function paged({ requests }, question, field, drawItem, emptyKey) {
  const cursors = [null];
  let isTurning = false;
  const query = () => requests.query({ ...question(), cursor: cursors.at(-1), limit: PAGE_SIZE });

  async function turn(move) {
    // A second press must not turn a second page before this one is seen.
    if (isTurning) return;
    isTurning = true;
    move();
    await list.refresh();
    isTurning = false;
    list.element.focus({ preventScroll: true });
    list.element.scrollIntoView();
  }

  function draw(page) {
    if (!page[field].length && !page.next && cursors.length === 1) {
      return h("p.quiet", {}, t(emptyKey));
    }
    const button = (key, move) => h("button.button", { onclick: () => turn(move) }, t(key));
    return [
      h("ol.entries", {}, page[field].map(drawItem)),
      h(
        "div.pager",
        {},
        cursors.length > 1 && button("newer", () => cursors.pop()),
        page.next
          ? button("older", () => cursors.push(page.next))
          : h("p.quiet", {}, t("no_older")),
      ),
    ];
  }

  const list = loaded(query, draw);
  list.element.tabIndex = -1;
  return { ...list, restart: () => turn(() => cursors.splice(1)) };
}

/** A form for one optional number: of a coup, or of a shoe. `words` is the prefix of its keys. */
export function numberForm(id, words, onSubmit) {
  const placeholder = t(`${words}.last`);
  const field = h("input", { id, type: "number", min: 1, max: 1e12, placeholder });
  let value = null;
  const onsubmit = (event) => {
    event.preventDefault();
    value = Number(field.value) || null;
    onSubmit();
  };
  const element = h(
    "form.tools",
    { onsubmit },
    h("label", { for: id }, t(`${words}.number`)),
    field,
    h("button.button.small", {}, t(`${words}.go`)),
  );
  return { element, value: () => value };
}

export function coupHeading(past) {
  const isCorrected = past.revision > 1 && past.status === "confirmed";
  return h(
    "div.entry-head",
    {},
    h("h3", {}, t("coup", past)),
    h("time.quiet", { datetime: past.at }, moment(past.at)),
    h(
      "p.tags",
      {},
      drawTags(past),
      isCorrected && h("span.tag", { "data-kind": "void" }, t("corrected")),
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
    headings.map((key) => h("th", { scope: "col" }, t(key))),
  );
  return h("table.figures", {}, h("thead", {}, head), h("tbody", {}, rows.map(row)));
}
