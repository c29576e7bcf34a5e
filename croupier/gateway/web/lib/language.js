// English and French: the player's choice, or else French if the table or the browser is.

import en from "../words/en.js";
import fr from "../words/fr.js";
import { thisBrowser } from "./storage.js";

const WORDS = { en, fr };

export const language = () => document.documentElement.lang;

export const hasWords = (key) => Object.hasOwn(en, key);

export function t(key, values = {}) {
  return WORDS[language()][key].replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

export function settleLanguage(tableLanguage = "en") {
  const chosen = thisBrowser.get("language");
  const likely = navigator.language.startsWith("fr") ? "fr" : tableLanguage;
  document.documentElement.lang = Object.hasOwn(WORDS, chosen) ? chosen : likely;
  for (const element of document.querySelectorAll("[data-words]")) {
    element.textContent = t(element.dataset.words);
  }
  for (const element of document.querySelectorAll("[data-label]")) {
    element.setAttribute("aria-label", t(element.dataset.label));
  }
}

export function offerOtherLanguage(button, onChange) {
  button.addEventListener("click", () => {
    thisBrowser.set("language", language() === "en" ? "fr" : "en");
    settleLanguage();
    onChange();
  });
}
