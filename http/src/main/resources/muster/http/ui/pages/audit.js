import { useState } from 'preact/hooks';
import { dayAndClock, millis, number, short } from '../core/format.js';
import { html, valueOf } from '../core/html.js';
import { asOf } from '../core/links.js';
import { here, page, setParameters, useParameter, withQuery } from '../core/router.js';
import { useCluster } from '../data/cluster.js';
import { paths } from '../data/paths.js';
import { useFetched, useMoment, useRead } from '../data/reads.js';
import { Actor } from '../parts/actor.js';
import { facts, loaded, notice, Page } from '../parts/page.js';

/** @import { Reading } from '../data/reads.js' */

const PER_PAGE = 50;

/** The API's parameter, its label, and an example. */
const FILTERS = [
  ['entity', 'Entity', 'job/default/web'],
  ['allocation', 'Allocation, by its ID', ''],
  ['actor', 'Actor', 'scheduler'],
  ['type', 'Type', 'JobRegistered'],
];

/** @type {(entity: string, nodes?: Api.NodeRow[]) => string} */
export function entityLabel(entity, nodes) {
  if (!entity.startsWith('node/')) return entity.replace(/^job\/default\//, 'job/').replace('/', ' ');
  const id = entity.slice('node/'.length);
  return `node ${nodes?.find((node) => node.ID === id)?.Name ?? short(id)}`;
}

export function AuditPage() {
  const at = useMoment();
  const filters = Object.fromEntries(FILTERS.map(([name]) => [name, useParameter(name)]));
  const [to, older] = [useParameter('to'), useParameter('page')];
  const [opened, setOpened] = useState(0);
  const index = useCluster().status.value?.Index;
  const path = withQuery('/v1/audit/events', { ...filters, to, next_token: older, reverse: 'true', stale: 'true', per_page: String(PER_PAGE) });
  /** @type {Reading<Api.Entry[]>} */
  const entries = useFetched(path, { at, whenever: at || to || older || opened ? 0 : index });
  /** @type {Reading<Api.NodeRow[]>} */
  const { value: nodes } = useRead(paths.nodes);

  const paging = html`
    ${(older || to) && html`<a class="button" href=${here({ page: '', to: '' })}>Newest</a>`}
    ${entries.next && html`<a class="button" href=${here({ page: entries.next })}>Older</a>`}`;
  /** @param {Api.Entry} entry */
  const row = (entry) => html`
    <li key=${entry.Index}>
      <button aria-expanded=${entry.Index === opened} onClick=${() => setOpened(entry.Index === opened ? 0 : entry.Index)}>
        <code class="muted">${entry.Index}</code>
        <time class="muted">${dayAndClock(millis(entry.Time))}</time>
        <b>${entityLabel(entry.Entity, nodes)}</b>
        <span>${entry.Summary}</span>
        <${Actor} actor=${entry.Actor} />
      </button>
      ${entry.Index === opened && details(entry)}
    </li>`;

  return html`
    <${Page} title="Audit log" actions=${paging}>
      <div class="audit-filters">
        ${FILTERS.map(([name, label, example]) => html`
          <label>${label}
            <input key=${filters[name]} type="search" placeholder=${example && `Such as ${example}`} defaultValue=${filters[name]}
              onChange=${(/** @type {Event} */ event) => setParameters({ [name]: valueOf(event).trim(), page: '' })} />
          </label>`)}
      </div>
      <div class="card">
        ${loaded(entries, 'the audit log', (list) => list.length
          ? html`<ol class="entries" aria-label="Entries">${list.map(row)}</ol>`
          : notice(entries.next ? 'No entry matches in this part of the journal' : 'No entry matches', entries.next && 'Older ones may.'))}
      </div>
    <//>`;
}

/** @param {Api.Entry} entry */
function details(entry) {
  /** @type {(name: string, value: string) => import('../core/html.js').Children} */
  const narrowing = (name, value) => html`<a href=${here({ [name]: value, page: '' })} title="Show only these">${value}</a>`;
  return html`
    <div class="entry-details">
      ${facts([
        ['Entity', narrowing('entity', entry.Entity)],
        ['Type', narrowing('type', entry.Type)],
        ['Actor', narrowing('actor', entry.Actor)],
        ['Caused by', entry.Cause > 0 && html`<a href=${page('audit', { to: String(entry.Cause) })}>entry ${number(entry.Cause)}</a>`],
        ['Time travel', html`<a href=${asOf(entry)}>See it as it was then</a>`],
      ])}
      <pre class="source" tabindex="0">${JSON.stringify(entry.Event, null, 2)}</pre>
    </div>`;
}
