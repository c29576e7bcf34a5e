// A casino does not tell the table when a balance changes, so the page asks when it may have.

const LEAST_GAP_MS = 2000;
const UNKNOWN_RETRY_MS = 10_000;

/** Returns a function that asks. Calls in quick succession become one at each end of the gap. */
export function watchCasinoBalance({ feed, account, casinoPage }) {
  let [isResting, isWanted] = [false, false];

  function ask() {
    isWanted = isResting;
    if (isResting || !account.isAtCasino || !feed.send({ type: "refresh" })) return;
    isResting = true;
    setTimeout(() => {
      isResting = false;
      if (isWanted) ask();
    }, LEAST_GAP_MS);
  }

  document.addEventListener("visibilitychange", () => document.hidden || ask());
  addEventListener("focus", () => {
    if (casinoPage.isAtCashier) ask();
    casinoPage.isAtCashier = false;
  });
  setInterval(() => account.player?.balance === null && ask(), UNKNOWN_RETRY_MS);
  return ask;
}
