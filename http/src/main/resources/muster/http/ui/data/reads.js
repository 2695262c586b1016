import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { useParameter, withQuery } from '../core/router.js';
import { Store, useStore, visible } from '../core/store.js';
import { ApiError, pause, request, secret } from './api.js';
import { follow } from './live.js';

/**
 * @template T
 * @typedef {import('./live.js').Reading<T> & { next?: string }} Reading `next` is the token of the following page
 */

/** @type {Reading<any>} */
const NOTHING = {};
const RETRY = 3_000;
const PATIENCE = 30_000;

/** How many reads of the past are under way. Until they end, the page still shows the moment before. */
export const travelling = new Store(0);

/** The moment that the pages show, as an index or a time. It is empty for the present. */
export const useMoment = () => useParameter('at');

/**
 * A read that can block: live in the present, and as it was then in the past.
 * @param {string | null} path null while there is nothing to read
 * @returns {Reading<any>}
 */
export function useRead(path) {
  const at = useMoment();
  const live = useLive(at ? null : path);
  const past = useFetched(at ? path : null, { at });
  const reading = at ? past : live;
  // On the way between the present and the past the page keeps what it shows, so that it does not flicker.
  const shown = useRef({ path, reading });
  if (reading !== NOTHING || shown.current.path !== path) shown.current = { path, reading };
  return shown.current.reading;
}

/**
 * @param {string | null} path
 * @returns {Reading<any>}
 */
function useLive(path) {
  const [latest, setLatest] = useState({ path, reading: NOTHING });
  useLayoutEffect(() => {
    setLatest({ path, reading: NOTHING });
    return path === null ? undefined : follow(path, (reading) => setLatest({ path, reading }));
  }, [path]);
  return latest.path === path ? latest.reading : NOTHING;
}

/**
 * A read that cannot block. One request is under way at a time and the next is for the latest moment, so a drag of
 * the timeline goes as fast as the server answers and queues nothing.
 * @param {string | null} path
 * @param {{ at?: string, every?: number, whenever?: unknown }} options it is read again `every` so many milliseconds,
 *   and `whenever` that value changes
 * @returns {Reading<any>}
 */
export function useFetched(path, { at = '', every = 0, whenever } = {}) {
  const token = useStore(secret);
  const seen = useStore(visible) || !every;
  const [latest, setLatest] = useState({ path, token, reading: NOTHING });
  const wish = useRef({ at, every, changed: new AbortController() });

  useLayoutEffect(() => {
    const earlier = wish.current;
    wish.current = { at, every, changed: new AbortController() };
    earlier.changed.abort();
  }, [at, every, whenever]);

  useLayoutEffect(() => {
    if (path === null) return setLatest({ path, token, reading: NOTHING });
    if (!seen) return;
    const leaving = new AbortController();
    (async () => {
      let answered = '';
      while (!leaving.signal.aborted) {
        const asked = wish.current;
        const weight = asked.at && asked.at !== answered ? 1 : 0;
        travelling.set(travelling.value + weight);
        const reading = await fetchOnce(withQuery(path, { at: asked.at }), leaving.signal);
        travelling.set(travelling.value - weight);
        answered = asked.at;
        if (leaving.signal.aborted) return;
        setLatest({ path, token, reading });
        const delay = asked.every || (isPassing(reading.error) ? RETRY : 2 ** 31 - 1);
        await pause(delay, AbortSignal.any([leaving.signal, asked.changed.signal]));
      }
    })();
    return () => leaving.abort();
  }, [path, token, seen]);

  return latest.path === path && latest.token === token ? latest.reading : NOTHING;
}

/** @param {ApiError | undefined} error */
const isPassing = (error) => !!error && (error.status === 0 || error.status === 429 || error.status >= 500);

/** @type {(path: string, signal: AbortSignal) => Promise<Reading<any>>} */
async function fetchOnce(path, signal) {
  try {
    const response = await request(path, { signal: AbortSignal.any([signal, AbortSignal.timeout(PATIENCE)]) });
    return { value: await response.json(), next: response.headers.get('X-Nomad-NextToken') ?? '' };
  } catch (failure) {
    return { error: ApiError.of(failure) };
  }
}
