// The picture's place on the page: what is playing, or why nothing is, and its two switches.

import { byId, h, setText, svg } from "../lib/dom.js";
import { msg, t } from "../lib/language.js";

const INSTEAD = {
  starting: msg("Waiting for the picture…"),
  lost: msg("No picture for now. Play goes on with the drawn cards."),
  forbidden: msg("Reload the page to see the picture."),
  off: msg("The picture is off, to save data."),
};
const ICONS = {
  sound: "M3 9v6h4l5 4V5L7 9zM15.5 9a4 4 0 0 1 0 6M18 6a8 8 0 0 1 0 12",
  camera: "M3 7h12v10H3zM15 11l6-3v8l-6-3",
};

function mountSwitch(id, icon, text, onclick) {
  const label = h("span");
  const drawing = svg(
    "svg",
    { viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("path", { d: icon }),
    svg("path", { class: "struck", d: "M3 3l18 18" }),
  );
  const button = h("button", { id, onclick }, drawing, label);
  function draw(isOn) {
    setText(label, t(text));
    button.title = t(text);
    button.setAttribute("aria-pressed", String(isOn));
  }
  return [button, draw];
}

function badgeWords({ state, showing, secondsLate: seconds }) {
  if (state !== "live") return "";
  if (seconds) return t("{seconds} s late", { seconds });
  return ["whep", "hls"].includes(showing.kind) ? t("Live") : "";
}

export function mountVideo({ picture }) {
  const element = byId("video");
  const screen = h("div.screen");
  const badge = h("p", { id: "video-badge" });
  const instead = h("p", { id: "video-note" });
  const [sound, drawSound] = mountSwitch("sound", ICONS.sound, msg("Sound"), () =>
    picture.useSound(!picture.hasSound),
  );
  const [saving, drawSaving] = mountSwitch("save-data", ICONS.camera, msg("Save data"), () =>
    picture.saveData(!picture.savesData),
  );
  screen.append(instead, badge);
  element.append(screen, h("div.switches", {}, sound, saving));
  // On a phone it has whatever the notices leave of the board.
  new ResizeObserver(([{ contentRect }]) => {
    element.style.setProperty("--room", `${contentRect.height}px`);
  }).observe(byId("video-room"));

  return () => {
    const { state, showing, sources } = picture;
    element.hidden = state === "none";
    if (element.hidden) return;
    element.dataset.state = state === "live" ? showing.kind : state;
    for (const source of sources.filter(({ stream }) => stream)) {
      const player = source.stream.element;
      if (!player.isConnected) screen.prepend(player);
      player.classList.toggle("is-on-show", state === "live" && source === showing);
      player.title = t("The table, live");
    }
    setText(badge, badgeWords(picture));
    setText(instead, state in INSTEAD ? t(INSTEAD[state]) : "");
    instead.toggleAttribute("data-spoken", state !== "starting");
    sound.hidden = state === "off" || sources[0].kind === "frame";
    drawSound(picture.hasSound);
    drawSaving(picture.savesData);
  };
}
