// What the page's own address says.

import { thisTab } from "./storage.js";

export const chosenTable = new URLSearchParams(location.search).get("table");

export function feedUrl() {
  const url = new URL("feed", location.href);
  url.protocol = url.protocol.replace("http", "ws");
  if (chosenTable) url.searchParams.set("table", chosenTable);
  return url.href;
}

export const tokenInAddress = () => new URLSearchParams(location.hash.slice(1)).get("token");

/** Moves the token out of the address bar and the history, into this tab's own storage. */
export function takeToken() {
  const token = tokenInAddress();
  if (token !== null) {
    thisTab.set("token", token.trim());
    history.replaceState(null, "", location.pathname + location.search);
  }
  return thisTab.get("token") || null;
}
