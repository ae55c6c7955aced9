// What this tab remembers. It lasts through a reload and Back, and ends with the tab.

const FILES = "files";
/** Sealing a file takes twice its size in memory. A larger one has to be chosen again. */
const LARGEST_FILE = 100e6;
const DAY = 24 * 60 * 60 * 1000;

export const recall = (name) => JSON.parse(sessionStorage.getItem(name));

/** Whether there was room. If not, what is older goes too, since it must not come back in place of this. */
export function remember(name, value) {
  try {
    sessionStorage.setItem(name, JSON.stringify(value));
    return true;
  } catch {
    sessionStorage.removeItem(name);
    return false;
  }
}

export function forget(name) {
  const address = recall(name)?.address;
  sessionStorage.removeItem(name);
  return address && caches.open(FILES).then((files) => files.delete(address));
}

const cipher = (secret, use) => crypto.subtle.importKey("raw", new Uint8Array(secret), "AES-GCM", false, [use]);
/** Each key seals one file, once, so its nonce need not vary. */
const SEAL = { name: "AES-GCM", iv: new Uint8Array(12) };

/** Only the browser's cache has room for a file, and that outlives the tab. So the file is sealed, and the tab has the key. */
export async function rememberFile(name, file) {
  const forgotten = forget(name);
  const secret = [...crypto.getRandomValues(new Uint8Array(32))];
  const address = `/${Date.now()}/${crypto.randomUUID()}`;
  remember(name, { name: file.name, address, secret });
  await forgotten;
  if (file.size > LARGEST_FILE) return;
  const sealed = await crypto.subtle.encrypt(SEAL, await cipher(secret, "encrypt"), await file.arrayBuffer());
  await (await caches.open(FILES)).put(address, new Response(sealed));
}

/** It fails if the browser has not kept the file. */
export async function recallFile(name) {
  const { name: fileName, address, secret } = recall(name);
  const sealed = await (await caches.match(address)).arrayBuffer();
  return new File([await crypto.subtle.decrypt(SEAL, await cipher(secret, "decrypt"), sealed)], fileName);
}

/** A tab that closes cannot clear up after itself. */
export async function sweepFiles() {
  const files = await caches.open(FILES);
  for (const request of await files.keys()) {
    if (Date.now() - new URL(request.url).pathname.split("/")[1] > DAY) await files.delete(request);
  }
}
