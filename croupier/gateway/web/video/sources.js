// The ways to see a table, the best first. The policy in gateway/pages.py allows just these.

export function sourcesOf({ whep_url, hls_url, video_url }) {
  const sources = (...all) => all.filter(([, url]) => url).map(([kind, url]) => ({ kind, url }));
  if (whep_url || hls_url || !video_url) return sources(["whep", whep_url], ["hls", hls_url]);
  const { pathname } = new URL(video_url);
  // A browser that plays HLS by itself can do so from a server that refuses scripts.
  if (/\.m3u8$/i.test(pathname)) return sources(["hls", video_url], ["file", video_url]);
  return sources([/\.(mp4|webm|ogv)$/i.test(pathname) ? "file" : "frame", video_url]);
}
