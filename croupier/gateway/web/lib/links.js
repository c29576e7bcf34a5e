// Links between the lobby and the tables, and out to the casino.

import { h } from "./dom.js";
import { languageAskedFor, msg, t } from "./language.js";
import { session, token } from "./sign-in.js";

const EXITS = {
  login: msg("Sign in"),
  cashier: msg("Add money"),
  home: msg("Back to the casino"),
};

/** The next page may share no storage with this one, so the link carries what it needs. */
export function ownLink(path, query = {}) {
  const lang = languageAskedFor();
  const search = String(new URLSearchParams({ ...query, ...(lang && { lang }) }));
  const fragment = token() ? `#${new URLSearchParams({ token: token() })}` : "";
  return `${path}${search && `?${search}`}${fragment}`;
}

function webAddress(text) {
  try {
    return ["http:", "https:"].includes(new URL(text).protocol) ? text : null;
  } catch {
    return null;
  }
}

/** The table's own cashier and sign-in are no use to a casino's player. */
function addressOf(exit, info) {
  const { isAtCasino, return_url, deposit_url } = session();
  const own = isAtCasino ? {} : { login: info?.login_url, cashier: info?.cashier_url };
  const launched = { login: return_url, cashier: deposit_url, home: return_url };
  return webAddress(launched[exit]) ?? webAddress(own[exit]);
}

/** Null if it would lead nowhere. With no address, it only tells the casino's page. */
export function exitOf(name, info, casinoPage) {
  const href = addressOf(name, info);
  return href || casinoPage.isListening ? { name, href } : null;
}

export function drawExit({ name, href }, casinoPage) {
  const attributes = { "data-exit": name, onclick: () => casinoPage.leaveFor(name) };
  const link = { href, target: "_top", rel: "noreferrer" };
  return href
    ? h("a.button.small", { ...attributes, ...link }, t(EXITS[name]))
    : h("button.button.small", attributes, t(EXITS[name]));
}
