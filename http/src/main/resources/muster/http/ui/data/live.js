// Every live read of a page shares one connection, which is opened again whenever the set of reads changes.

import { withQuery } from '../core/router.js';
import { Store, visible } from '../core/store.js';
import { ApiError, pause, pieces, request, secret } from './api.js';

/**
 * What is known of a read. With neither part, its answer has not come yet.
 * @template T
 * @typedef {{ value?: T, error?: ApiError }} Reading
 */

/** The server sends a line every 8 s, so a connection that is silent for longer than this is dead. */
const LONGEST_SILENCE = 20_000;
const FIRST_RETRY = 250;
const LONGEST_RETRY = 5_000;

/** Long enough for a page's parts to ask for their reads together. */
const GATHERING = 10;

/** Whether the last attempt to follow the reads failed. What is on the page is then getting old. */
export const interrupted = new Store(false);

/** @type {Map<string, { listeners: Set<(reading: Reading<any>) => void>, reading: Reading<any> }>} */
const reads = new Map();
let connection = new AbortController();
/** @type {ReturnType<typeof setTimeout> | undefined} */
let gathering;
let followed = '';

/**
 * Tells the listener each result of a read, until the function that is returned is called.
 * @param {string} path
 * @param {(reading: Reading<any>) => void} listener
 */
export function follow(path, listener) {
  const read = reads.get(path) ?? { listeners: new Set(), reading: {} };
  reads.set(path, read);
  read.listeners.add(listener);
  if (read.reading.value !== undefined || read.reading.error) listener(read.reading);
  reconsiderSoon();
  return () => {
    read.listeners.delete(listener);
    reconsiderSoon();
  };
}

function reconsiderSoon() {
  clearTimeout(gathering);
  gathering = setTimeout(reconsider, GATHERING);
}

function reconsider() {
  for (const [path, read] of reads) {
    if (!read.listeners.size) reads.delete(path);
  }
  const paths = visible.value ? [...reads.keys()].sort() : [];
  const wanted = JSON.stringify([paths, secret.value]);
  if (wanted === followed) return;
  followed = wanted;
  connection.abort();
  connection = new AbortController();
  if (paths.length) stayConnected(paths, connection.signal);
  else interrupted.set(false);
}

visible.follow(reconsiderSoon);
secret.follow(() => {
  // What one token was shown is not for the next.
  connection.abort();
  followed = '';
  [...reads.keys()].forEach((path) => publish(path, {}));
  reconsiderSoon();
});

/** @type {(path: string, reading: Reading<any>) => void} */
function publish(path, reading) {
  const read = reads.get(path);
  if (!read) return;
  read.reading = reading;
  read.listeners.forEach((listener) => listener(reading));
}

/** @type {(paths: string[], signal: AbortSignal) => Promise<void>} */
async function stayConnected(paths, signal) {
  for (let delay = FIRST_RETRY; !signal.aborted; delay = Math.min(delay * 2, LONGEST_RETRY)) {
    let error = ApiError.of(null);
    try {
      for await (const frame of frames(paths, signal)) {
        delay = FIRST_RETRY;
        interrupted.set(false);
        publish(paths[frame.Read], apply(frame, reads.get(paths[frame.Read])?.reading.value));
      }
    } catch (failure) {
      error = ApiError.of(failure);
    }
    if (signal.aborted) return;
    // What is on the page stays through an outage, but not once the token is refused.
    const refused = error.status === 403;
    interrupted.set(!refused);
    paths.filter((path) => refused || reads.get(path)?.reading.value === undefined).forEach((path) => publish(path, { error }));
    await pause(delay * (0.5 + Math.random()), signal);
  }
}

/**
 * @param {string[]} paths
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<Api.Frame>}
 */
async function* frames(paths, signal) {
  // Stale reads need no leader, and the pages are needed most when there is none.
  const query = paths.map((path) => `read=${encodeURIComponent(withQuery(path, { stale: 'true' }))}`).join('&');
  const silence = new AbortController();
  const watch = () => setTimeout(() => silence.abort(), LONGEST_SILENCE);
  let watchdog = watch();
  try {
    const response = await request(`/v1/ui/stream?${query}`, { signal: AbortSignal.any([signal, silence.signal]) });
    let unfinished = '';
    for await (const piece of pieces(response)) {
      clearTimeout(watchdog);
      watchdog = watch();
      const lines = piece.split('\n');
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop() ?? '';
      for (const line of lines) {
        if (line.startsWith('data: ') && !signal.aborted) yield JSON.parse(line.slice('data: '.length));
      }
    }
  } finally {
    clearTimeout(watchdog);
    silence.abort();
  }
}

/**
 * @param {Api.Frame} frame
 * @param {any} before the read's last result, of which a patch names runs to keep
 * @returns {Reading<any>}
 */
function apply(frame, before) {
  if (frame.Status) return { error: new ApiError(frame.Status, frame.Error ?? '') };
  if (!frame.Patch) return { value: frame.Result };
  return { value: frame.Patch.flatMap((part) => (Array.isArray(part) ? before.slice(part[0], part[0] + part[1]) : part)) };
}
