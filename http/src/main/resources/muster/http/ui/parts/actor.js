import { short } from '../core/format.js';
import { html } from '../core/html.js';
import { useCluster } from '../data/cluster.js';

const ACCESSOR = /^[0-9a-f]{8}-/;

/**
 * Who made an entry: a component, or a token, by its name where that may be known.
 * @param {{ actor: string }} props
 */
export function Actor({ actor }) {
  const name = useCluster().tokens.find((token) => token.AccessorID === actor)?.Name;
  return html`<span class="muted actor" title=${actor}>${name || (ACCESSOR.test(actor) ? `token ${short(actor)}` : actor)}</span>`;
}
