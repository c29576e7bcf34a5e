// The page's words. English is the source text, and the gateway sends a catalogue for each other
// language. Until the feed names the table's language, it is the one that the page came with.

import catalogues from "../catalogues.js";
import { session } from "./sign-in.js";
import { thisBrowser } from "./storage.js";

const TRANSLATED = Object.keys(catalogues);
const LANGUAGES = ["en", ...TRANSLATED];

const root = document.documentElement;
const texts = [...document.querySelectorAll("[data-words]")].map((e) => [e, e.textContent]);
const labels = [...document.querySelectorAll("[aria-label]")].map((e) => [
  e,
  e.getAttribute("aria-label"),
]);
const button = document.getElementById("language");

export const language = () => root.lang;

export const locale = () => (language() === "en" ? "en-GB" : language());

const fill = (text, values) => text.replace(/\{(\w+)\}/g, (_, name) => values[name]);

/** Marks a text for the catalogue, where `t` will translate it later. */
export const msg = (text) => text;

export const t = (text, values = {}) =>
  fill(catalogues[language()]?.words[text]?.[0] ?? text, values);

/** Each plural form of a catalogue comes with a count that takes it, by which `Intl` knows it. */
export function tn(singular, plural, count) {
  const { words, counts } = catalogues[language()] ?? {};
  const forms = words?.[singular];
  const rules = new Intl.PluralRules(forms ? locale() : "en");
  const kind = rules.select(count);
  const text = forms
    ? forms.at(counts.findIndex((other) => rules.select(other) === kind))
    : kind === "one"
      ? singular
      : plural;
  return fill(text, { count: count.toLocaleString(locale()) });
}

/** `pt-BR` if it is among them, or else any `pt`. */
function nearest(wanted, among = LANGUAGES) {
  const tag = (wanted ?? "").replace("_", "-").toLowerCase();
  const base = (other) => other.split("-")[0];
  return (
    among.find((one) => one.toLowerCase() === tag) ?? among.find((one) => base(one) === base(tag))
  );
}

const nextLanguage = () => LANGUAGES[(LANGUAGES.indexOf(language()) + 1) % LANGUAGES.length];

export const languageAskedFor = () =>
  nearest(thisBrowser.get("language")) ?? nearest(new URLSearchParams(location.search).get("lang"));

/** Many browsers say English whoever uses them, so that does not outweigh the table's language. */
export function settleLanguage(tableLanguage = language()) {
  root.lang =
    languageAskedFor() ??
    nearest(session().locale) ??
    nearest(navigator.language, TRANSLATED) ??
    nearest(tableLanguage) ??
    "en";
  for (const [element, text] of texts) element.textContent = t(text);
  for (const [element, text] of labels) element.setAttribute("aria-label", t(text));
  if (button) labelButton(nextLanguage());
  root.classList.add("has-words");
}

function labelButton(other) {
  button.lang = other;
  button.textContent = other.toUpperCase();
  button.title = new Intl.DisplayNames(other, { type: "language" }).of(other);
  button.setAttribute("aria-label", `${button.textContent}, ${button.title}`);
}

export function offerOtherLanguages(onChange) {
  button.addEventListener("click", () => {
    thisBrowser.set("language", nextLanguage());
    settleLanguage();
    onChange();
  });
}
