// HLS through hls.js, which is fetched only by a page that comes to need it.

import { Stream } from "./streams.js";

const SETTINGS = {
  // The page's policy allows no worker, and MediaMTX's segments need no converting.
  enableWorker: false,
  backBufferLength: 10,
  // Makes up the time that a stall lost.
  maxLiveSyncPlaybackRate: 1.25,
};

let failedLoads = 0;

/** A browser remembers that an address failed to load, so each new try has its own. */
async function loadLibrary() {
  try {
    const query = failedLoads ? `?try=${failedLoads}` : "";
    return (await import(`../vendor/hls.js/hls.min.mjs${query}`)).default;
  } catch (error) {
    failedLoads += 1;
    throw error;
  }
}

export class HlsStream extends Stream {
  #hls = null;
  #firstEnds = {};
  #isCurrent = false;

  async open(url) {
    const Hls = await loadLibrary();
    if (this.closed.aborted) return;
    if (!Hls.isSupported()) {
      this.#isCurrent = true;
      await super.open(url);
      return;
    }
    const hls = (this.#hls = new Hls(SETTINGS));
    hls.on(Hls.Events.ERROR, (_, { fatal }) => fatal && this.fail());
    // A cache can go on serving the last minute of a stream that has ended.
    hls.on(Hls.Events.LEVEL_UPDATED, (_, { level, details }) => {
      const end = String([details.endSN, details.lastPartSn, details.lastPartIndex]);
      this.#firstEnds[level] ??= end;
      this.#isCurrent ||= !details.live || end !== this.#firstEnds[level];
    });
    hls.loadSource(url);
    hls.attachMedia(this.element);
  }

  get isCurrent() {
    return this.#isCurrent;
  }

  measure() {
    if (this.#hls?.latestLevelDetails?.live) {
      const { info, clock } = this.host;
      const { latency, playingDate } = this.#hls;
      this.noteDelay(1000 * latency, clock.now - (playingDate ?? NaN), info.video_delay_ms);
      // For a `video_url`, that setting is all that tells of the camera's own delay.
      if (!info.hls_url) this.lateMs = Math.max(this.lateMs, info.video_delay_ms);
    }
    return super.measure();
  }

  close() {
    this.#hls?.destroy();
    this.#hls = null;
    super.close();
  }
}
