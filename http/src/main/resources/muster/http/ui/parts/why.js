import { useState } from 'preact/hooks';
import { clock, count, dayAndClock, duration, millis } from '../core/format.js';
import { html } from '../core/html.js';
import { here, page, withQuery } from '../core/router.js';
import { useFetched, useMoment } from '../data/reads.js';
import { Actor } from './actor.js';
import { icon } from './icon.js';
import { Card, loaded, notice } from './page.js';

/** A job's or a node's story grows long, and its end matters most. An allocation's is shown whole. */
const LAST_STEPS = 6;

/** @param {Api.Entry} entry */
const isTrouble = (entry) => /Silent|Lost|Failed|Blocked/.test(entry.Type) || /\b(failed|lost|unhealthy|could not be placed)\b/.test(entry.Summary);

/** @type {(earlier: Api.Entry, later: Api.Entry) => import('../core/html.js').Children} */
function gap(earlier, later) {
  const length = millis(later.Time) - millis(earlier.Time);
  return length >= 1 && html`<span>+${length < 1000 ? `${Math.round(length)} ms` : duration(length)}</span>`;
}

/**
 * The chain of causes behind a thing's state, root first. Each step leads to the page as it was then.
 * @param {{ kind: 'allocation' | 'job' | 'node', id: string, namespace?: string, version: unknown }} props
 *   the chain is read again when `version` changes
 */
export function Why({ kind, id, namespace = '', version }) {
  const path = withQuery(`/v1/audit/why/${kind}/${encodeURIComponent(id)}`, { namespace, stale: 'true' });
  /** @type {import('../data/reads.js').Reading<Api.Entry[]>} */
  const chain = useFetched(path, { at: useMoment(), whenever: version });
  const [whole, setWhole] = useState(kind === 'allocation');
  const history = { allocation: { allocation: id }, job: { entity: `job/${namespace}/${id}` }, node: { entity: `node/${id}` } }[kind];

  /** @type {(entry: Api.Entry, position: number, all: Api.Entry[]) => import('../core/html.js').Children} */
  const step = (entry, position, all) => html`
    <li key=${entry.Index} class=${isTrouble(entry) ? 'bad' : ''}>
      <p>${entry.Summary}</p>
      <div class="muted">
        <a href=${here({ at: String(entry.Index) })} title="Show this page as it was on ${dayAndClock(millis(entry.Time))}">
          ${icon('past')}${position ? clock(millis(entry.Time)) : dayAndClock(millis(entry.Time))}
        </a>
        ${position > 0 && gap(all[position - 1], entry)}
        <${Actor} actor=${entry.Actor} />
      </div>
    </li>`;

  return html`
    <${Card} title="Why" aside=${html`<a href=${page('audit', /** @type {any} */ (history))}>Whole history</a>`}>
      ${loaded(chain, 'its history', (entries) => {
        if (!entries.length) return notice('Its causes are older than the journal', null, 'past');
        const folded = whole || entries.length <= LAST_STEPS + 1 ? 0 : entries.length - LAST_STEPS;
        return html`<ol class="why">
          ${folded > 0 && html`<li class="idle"><button class="link" onClick=${() => setWhole(true)}>Show ${count(folded, 'earlier step')}</button></li>`}
          ${entries.slice(folded).map(step)}
        </ol>`;
      })}
    <//>`;
}
