import { useState } from 'preact/hooks';
import { count, dayAndClock, millis, number, sum } from '../core/format.js';
import { html } from '../core/html.js';
import { asOf } from '../core/links.js';
import { page } from '../core/router.js';
import { useCluster } from '../data/cluster.js';
import { capacityOf, holdsResources, jobStatus, nodeStatus } from '../data/meaning.js';
import { paths } from '../data/paths.js';
import { useFetched, useMoment, useRead } from '../data/reads.js';
import { icon } from '../parts/icon.js';
import { Card, facts, loaded, notice, Page } from '../parts/page.js';
import { Age, badge, stackedBar, toneOf } from '../parts/status.js';
import { concernsOf } from './attention.js';
import { entityLabel } from './audit.js';
import { legend, shares } from './placement.js';

/** @import { Reading } from '../data/reads.js' */

const FIRST_CONCERNS = 5;
const MOST_CONCERNS = 200;

export function OverviewPage() {
  /** @type {Reading<Api.JobRow[]>} */
  const jobs = useRead(paths.jobs);
  /** @type {Reading<Api.NodeRow[]>} */
  const nodes = useRead(paths.nodes);
  /** @type {Reading<Api.AllocationRow[]>} */
  const allocations = useRead(paths.allocations);
  const readings = {
    jobs,
    nodes,
    allocations,
    deployments: useRead(paths.deployments),
    checks: useRead(paths.checks('critical')),
    watches: useRead(paths.watches),
  };
  return html`
    <${Page} title="Overview">
      <${Attention} readings=${readings} />
      <div class="tiles">
        ${tile('Jobs', 'jobs', jobs, jobStatus, 'running')}
        ${tile('Allocations', 'allocations', allocations, (each) => each.ClientStatus, 'running')}
        ${tile('Nodes', 'clients', nodes, nodeStatus, 'ready')}
      </div>
      <div class="halves">
        <div class="stack">
          <${Card} title="Capacity" aside=${html`<a href=${page('clients')}>What runs where</a>`}>
            ${loaded(nodes, 'the nodes', (all) => loaded(allocations, 'the allocations', (placed) => capacity(all, placed)))}
          <//>
          <${Servers} />
        </div>
        <${Latest} nodes=${nodes.value} />
      </div>
    <//>`;
}

/** @param {{ readings: Record<'jobs' | 'nodes' | 'allocations' | 'deployments' | 'checks' | 'watches', Reading<any>> }} props */
function Attention({ readings }) {
  const { status } = useCluster();
  const past = !!useMoment();
  const [most, setMost] = useState(FIRST_CONCERNS);
  const named = Object.entries(readings);
  const lists = /** @type {any} */ (Object.fromEntries(named.map(([name, { value }]) => [name, value ?? []])));
  const concerns = concernsOf({ ...lists, status: past ? undefined : status.value });
  const unread = named.filter(([, { error }]) => error).map(([name]) => name);
  const waiting = named.some(([, { value, error }]) => value === undefined && !error);
  const caveat = unread.length > 0 && html`<span class="muted">Not checked, since they cannot be read: ${unread.join(', ')}</span>`;

  if (!concerns.length) {
    const blind = readings.jobs.error && readings.nodes.error;
    if (waiting || blind) return html`<div class="card">${loaded(blind ? readings.jobs : {}, 'the cluster', () => null)}</div>`;
    return html`<div class="card all-clear good">${icon('good')}<b>Nothing ${past ? 'needed' : 'needs'} attention</b>${caveat}</div>`;
  }
  return html`
    <${Card} title="Needs attention" aside=${caveat} flush>
      <ul class="concerns">
        ${concerns.slice(0, most).map(({ tone, text, detail, href }) => html`
          <li class=${tone}>
            <a href=${href || undefined}>${icon('warning')}<b>${text}</b><span class="muted">${detail}</span>${href && icon('forward')}</a>
          </li>`)}
        ${concerns.length > most && html`
          <li class="more"><button class="link" disabled=${most === MOST_CONCERNS} onClick=${() => setMost(MOST_CONCERNS)}>${number(concerns.length - most)} more</button></li>`}
      </ul>
    <//>`;
}

/**
 * @template T
 * @param {string} title
 * @param {string} path
 * @param {Reading<T[]>} reading
 * @param {(item: T) => string} statusOf
 * @param {string} usual the status that is counted in large figures
 */
function tile(title, path, reading, statusOf, usual) {
  const groups = Map.groupBy(reading.value ?? [], statusOf);
  /** @type {[string, number][]} */
  const others = [...groups.keys()].filter((status) => status !== usual).sort().map((status) => [status, groups.get(status)?.length ?? 0]);
  const amount = groups.get(usual)?.length ?? 0;
  return html`
    <a class="card tile" href=${page(path)}>
      <h2>${title}</h2>
      <div><b>${reading.value ? number(amount) : '–'}</b><span class="muted">${reading.error ? 'cannot be read' : usual}</span></div>
      ${stackedBar([[usual, amount], ...others])}
      <div class="legend">${others.map(([status, many]) => html`<span class=${toneOf(status)}>${number(many)} ${status}</span>`)}</div>
    </a>`;
}

/** @type {(nodes: Api.NodeRow[], allocations: Api.AllocationRow[]) => import('../core/html.js').Children} */
function capacity(nodes, allocations) {
  const ready = nodes.filter((node) => node.Status === 'ready');
  if (!ready.length) return notice('No node is ready', 'Start an agent with a client block, and it will appear here.');
  const ids = new Set(ready.map((node) => node.ID));
  const offered = { CPU: sum(ready, (node) => capacityOf(node).CPU), MemoryMB: sum(ready, (node) => capacityOf(node).MemoryMB) };
  const placed = allocations.filter((each) => holdsResources(each) && ids.has(each.NodeID));
  return [shares(placed, offered), legend(placed)];
}

function Servers() {
  const { status, range } = useCluster();
  const aside = useMoment() && html`<span class="muted">As they are now</span>`;
  return html`
    <${Card} title="Servers and journal" aside=${aside}>
      ${loaded(status, 'the servers', ({ Servers: servers, JournalProblem, Index }) => html`
        <ul class="servers">
          ${servers?.map((server) => html`
            <li>
              <b>${server.Name}</b><span class="muted">${server.Address} · ${server.Datacenter} · ${server.Version}</span>
              ${badge(server.Leader ? 'leader' : server.Alive ? 'alive' : 'failed')}
            </li>`) ?? html`<li class="muted">Servers are listed for a token that may read nodes.</li>`}
        </ul>
        ${facts([
          ['Journal', JournalProblem ? badge('failed', 'unreachable') : badge('healthy')],
          ['Length', count(Index, 'entry', 'entries')],
          ['Goes back to', range.value && dayAndClock(millis(range.value.Oldest.Time))],
        ])}`)}
    <//>`;
}

/** @param {{ nodes?: Api.NodeRow[] }} props */
function Latest({ nodes }) {
  const at = useMoment();
  const index = useCluster().status.value?.Index;
  /** @type {Reading<Api.Entry[]>} */
  const entries = useFetched('/v1/audit/events?stale=true&reverse=true&per_page=8', { at, whenever: at || index });
  return html`
    <${Card} title="Latest entries" aside=${html`<a href=${page('audit')}>Audit log</a>`} flush>
      ${loaded(entries, 'the audit log', (list) => list.length ? html`
        <ul class="latest">
          ${list.map((entry) => html`
            <li key=${entry.Index}>
              <a href=${asOf(entry)}><b>${entityLabel(entry.Entity, nodes)}</b><span>${entry.Summary}</span><${Age} time=${entry.Time} /></a>
            </li>`)}
        </ul>` : notice('Nothing has happened yet'))}
    <//>`;
}
