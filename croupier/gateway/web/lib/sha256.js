// Checking a SHA-256 with the browser's own, with or without HTTPS.

const OF_NOTHING = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855";

let integrityWorks = null;

const base64 = (bytes) => btoa(String.fromCharCode(...bytes));
const bytesOf = (hex) => hex.match(/../g).map((pair) => parseInt(pair, 16));

async function bySubtle(text, hex) {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text));
  return base64(new Uint8Array(digest)) === base64(bytesOf(hex));
}

/** A fetch fails if its body lacks the digest in `integrity`. A blob never leaves the browser. */
async function byIntegrity(text, hex) {
  const url = URL.createObjectURL(new Blob([text]));
  try {
    await (await fetch(url, { integrity: `sha256-${base64(bytesOf(hex))}` })).text();
    return true;
  } catch {
    return false;
  } finally {
    URL.revokeObjectURL(url);
  }
}

/** A browser that ignored `integrity` would pass any text, and one that barred blobs, none. */
const tryIntegrity = async () =>
  (await byIntegrity("", OF_NOTHING)) && !(await byIntegrity("something", OF_NOTHING));

/** Whether `hex` is the SHA-256 of `text`, or null if this browser cannot tell. */
export async function hasSha256(text, hex) {
  // `integrity` lets anything through if its digest is malformed.
  if (!/^[0-9a-f]{64}$/.test(hex)) return false;
  if (globalThis.crypto?.subtle) return bySubtle(text, hex);
  integrityWorks ??= tryIntegrity();
  return (await integrityWorks) ? byIntegrity(text, hex) : null;
}
