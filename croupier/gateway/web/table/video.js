// The studio's stream: a media file plays as it is, and any other address is framed as a player.

import { byId, h, put } from "../lib/dom.js";
import { t } from "../lib/language.js";

const MEDIA = /\.(mp4|webm|ogv|m3u8)$/i;

function player(src) {
  if (MEDIA.test(new URL(src).pathname)) {
    const video = h("video", { src, autoplay: true, playsinline: true, controls: true });
    video.muted = true; // Browsers start no video with sound by themselves.
    return video;
  }
  return h("iframe", {
    src,
    allow: "autoplay; fullscreen",
    referrerpolicy: "no-referrer",
    sandbox: "allow-scripts allow-same-origin",
  });
}

export function mountVideo({ feed }) {
  const element = byId("video");
  let playing = null;
  return () => {
    const url = feed.live?.info.video_url ?? null;
    if (url !== playing) put(element, url && player(url));
    playing = url;
    element.hidden = !url;
    element.firstChild?.setAttribute("title", t("The table, live"));
  };
}
