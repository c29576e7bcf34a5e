// What the page's own address says.

export const chosenTable = new URLSearchParams(location.search).get("table");

export function feedUrl(table = chosenTable) {
  const url = new URL("feed", location.href);
  url.protocol = url.protocol.replace("http", "ws");
  if (table) url.searchParams.set("table", table);
  return url.href;
}

export const tokenInAddress = () => new URLSearchParams(location.hash.slice(1)).get("token");
