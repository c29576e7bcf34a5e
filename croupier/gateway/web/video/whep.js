// WebRTC, set up by WHEP: one offer is posted, and the answer names a session to delete afterwards.

import { Clock } from "../feed/clock.js";
import { Stream } from "./streams.js";

/** The STUN and TURN servers that an answer's `Link` header gives. */
function iceServersIn(links) {
  return [...links.matchAll(/<([^>]+)>((?:[^",]|"(?:[^"\\]|\\.)*")*)/g)]
    .map(([, urls, parameters]) => {
      const value = (name) =>
        parameters.match(`${name}="((?:[^"\\\\]|\\\\.)*)"`)?.[1].replace(/\\(.)/g, "$1");
      const [username, credential] = ["username", "credential"].map(value);
      return value("rel") === "ice-server" && { urls, username, credential };
    })
    .filter(Boolean);
}

export class WhepStream extends Stream {
  #peer = null;
  #session = null;
  /** That of the statistics, which a busy page gets some time after they were taken. */
  #clock = new Clock();
  #before = { framesDecoded: 0, totalProcessingDelay: 0, jitterBufferDelay: 0 };

  async open(url) {
    const peer = (this.#peer = new RTCPeerConnection());
    for (const kind of ["video", "audio"]) peer.addTransceiver(kind, { direction: "recvonly" });
    peer.ontrack = ({ streams }) => (this.element.srcObject = streams[0]);
    peer.onconnectionstatechange = () => peer.connectionState === "failed" && this.fail();
    const offer = await peer.createOffer();
    const response = await fetch(url, {
      method: "POST",
      headers: { "Content-Type": "application/sdp" },
      body: offer.sdp,
      signal: this.closed,
    });
    if (!response.ok) return this.fail();
    const session = response.headers.get("Location");
    this.#session = session && new URL(session, response.url);
    // The offer has no candidates: the server learns our address from the checks that we send it.
    const iceServers = iceServersIn(response.headers.get("Link") ?? "");
    peer.setConfiguration({ ...peer.getConfiguration(), iceServers });
    await peer.setLocalDescription(offer);
    return peer.setRemoteDescription({ type: "answer", sdp: await response.text() });
  }

  async measure() {
    const report = await this.#peer.getStats();
    const inbound = [...report.values()].find(
      ({ type, kind }) => type === "inbound-rtp" && kind === "video",
    );
    const frames = inbound?.framesDecoded - this.#before.framesDecoded;
    if (frames > 0) {
      const held = ({ totalProcessingDelay, jitterBufferDelay }) =>
        totalProcessingDelay ?? jitterBufferDelay ?? 0;
      const heldMs = (1000 * (held(inbound) - held(this.#before))) / frames;
      // The server dates its reports as it does the frames, so they tell how long the way is.
      const sent = report.get(inbound.remoteId);
      this.#clock.observe(new Date(inbound.timestamp).toISOString());
      const arrivedAt = this.host.clock.now - (this.#clock.now - sent?.timestamp);
      this.noteDelay(heldMs, heldMs + arrivedAt - sent?.remoteTimestamp, 0);
      this.#before = inbound;
    }
    return this.#before.framesDecoded;
  }

  /** A frame that is on show before the first measure would be taken for `video_delay_ms` old. */
  get isCurrent() {
    return this.#before.framesDecoded > 0;
  }

  close() {
    // Closing a connection ends its session. One that was never made must be deleted.
    if (this.#session && this.#peer.connectionState !== "connected") {
      fetch(this.#session, { method: "DELETE", keepalive: true }).catch(() => {});
    }
    this.#peer?.close();
    super.close();
  }
}
