// What the browser keeps for us. A frame of another site may be forbidden all storage, and then it
// goes in the frame's history entry, which outlasts a reload and which no other origin can read.

const spare = { ...history.state };

/** Also takes the entry to `url`, if one is given. */
export function keepInHistory(url) {
  try {
    history.replaceState(spare, "", url);
  } catch {
    // Safari limits how often. The next change brings this one with it.
  }
}

function shelf(area) {
  return {
    get(key) {
      try {
        return JSON.parse(spare[key] ?? window[area].getItem(`croupier:${key}`));
      } catch {
        return null;
      }
    },
    set(key, value) {
      const [text, before] = [JSON.stringify(value), spare[key]];
      try {
        window[area].setItem(`croupier:${key}`, text);
        delete spare[key];
      } catch {
        spare[key] = text;
      }
      if (spare[key] !== before) keepInHistory();
    },
  };
}

export const thisTab = shelf("sessionStorage");
export const thisBrowser = shelf("localStorage");

// Each of the page's tabs has an entry of its own.
addEventListener("hashchange", () => keepInHistory());
