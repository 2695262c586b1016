import { createContext } from 'preact';
import { useContext, useEffect, useState } from 'preact/hooks';
import { millis } from '../core/format.js';
import { useStore } from '../core/store.js';
import { secret } from './api.js';
import { paths } from './paths.js';
import { useFetched, useMoment } from './reads.js';

/**
 * What every page may want to know.
 * @typedef {object} Cluster
 * @property {import('./reads.js').Reading<Api.Status>} status always of the present
 * @property {import('./reads.js').Reading<Api.Range>} range the journal's two ends, and the moment that is shown
 * @property {Api.Token[]} tokens those whose names may be known: all for a management token, and else only its own
 * @property {Api.Token} [own] the token that is signed in
 * @property {number} present the server's time, in milliseconds
 * @property {number} shown the time of the moment that is shown, from which ages are counted
 */

/** @type {Cluster} */
const UNKNOWN = { status: {}, range: {}, tokens: [], present: Date.now(), shown: Date.now() };
export const ClusterContext = createContext(UNKNOWN);
export const useCluster = () => useContext(ClusterContext);

const EVERY = 2_000;

/** @returns {Cluster} */
export function useClusterSource() {
  const at = useMoment();
  /** @type {Cluster['status']} */
  const status = useFetched('/v1/ui/status', { every: EVERY });
  /** @type {Cluster['range']} */
  const range = useFetched('/v1/audit/range?stale=true', { at, whenever: status.value?.Index });
  /** @type {Api.Token | undefined} */
  const own = useFetched(useStore(secret) ? paths.ownToken : null).value;
  /** @type {Api.Token[] | undefined} */
  const all = useFetched(own?.Type === 'management' ? '/v1/acl/tokens?stale=true&per_page=1000' : null).value;
  // The browser's clock may be wrong, and a time that is in the server's future is refused.
  const [skew, setSkew] = useState(0);
  useEffect(() => status.value && setSkew(millis(status.value.Time) - Date.now()), [status]);

  const present = Date.now() + skew;
  const named = /^\d+$/.test(at) ? range.value?.At.Time : at;
  return { status, range, own, tokens: all ?? (own ? [own] : []), present, shown: (named && millis(named)) || present };
}
