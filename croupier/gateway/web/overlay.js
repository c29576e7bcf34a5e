// The cards and the result on a transparent page, for OBS. It goes into the video, so it never
// waits for the video.

import { drawTags } from "./draw/results.js";
import { mountRows } from "./draw/rows.js";
import { Feed } from "./feed/feed.js";
import { lastCoup } from "./feed/view.js";
import { byId, redraw } from "./lib/dom.js";
import { settleLanguage } from "./lib/language.js";
import { drawHeadline, mountCountdown } from "./table/status.js";

const TICK_MS = 200;

const feed = new Feed({}, { shown: take, changed: draw });
const drawRows = mountRows(byId("rows"));
const drawCountdown = mountCountdown(feed);

function take(message) {
  if (message.type === "state") settleLanguage(message.info.language);
}

function draw() {
  // Cards that may be out of date must not stay on air.
  byId("board").hidden = !feed.isReady;
  if (!feed.isReady) return;
  const last = feed.shown.phase === "idle" ? lastCoup(feed.shown) : null;
  drawHeadline({ feed });
  drawRows(feed.shown);
  drawCountdown();
  redraw(byId("outcome"), last, () => last && drawTags(last));
}

settleLanguage();
setInterval(drawCountdown, TICK_MS);
