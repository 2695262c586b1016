import { useMemo, useState } from 'preact/hooks';
import { matcher, number, short, sum } from '../core/format.js';
import { html } from '../core/html.js';
import { links } from '../core/links.js';
import { here, setParameters, useParameter } from '../core/router.js';
import { capacityOf, holdsResources, nodeStatus } from '../data/meaning.js';
import { paths } from '../data/paths.js';
import { useRead } from '../data/reads.js';
import { Filter, loaded, notice, Page, Switch } from '../parts/page.js';
import { badge, RESOURCES, stackedBar } from '../parts/status.js';
import { cellLink, table } from '../parts/table.js';
import { byJob, colourOf, nodeCard } from './placement.js';

/** @import { Reading } from '../data/reads.js' */
/** @typedef {(node: Api.NodeRow) => Api.AllocationRow[] | undefined} Tenants */

const MOST_CARDS = 48;
const MOST_IN_LEGEND = 16;

export function NodesPage() {
  /** @type {Reading<Api.NodeRow[]>} */
  const nodes = useRead(paths.nodes);
  /** @type {Reading<Api.AllocationRow[]>} */
  const allocations = useRead(paths.allocations);
  const live = useMemo(() => allocations.value?.filter(holdsResources), [allocations.value]);
  const byNode = useMemo(() => live && Map.groupBy(live, (each) => each.NodeID), [live]);
  /** @type {Tenants} */
  const tenants = (node) => byNode && (byNode.get(node.ID) ?? []);
  const matches = matcher(useParameter('q'));
  const asList = useParameter('view') === 'list';

  const actions = html`<${Filter} label="Filter nodes" /><${Switch} name="view" options=${[['map', 'Map'], ['list', 'List']]} />`;
  return html`
    <${Page} title="Nodes" actions=${actions}>
      ${allocations.error && nodes.value && html`<p class="muted">What runs on them cannot be read: ${allocations.error.message}</p>`}
      ${loaded(nodes, 'the nodes', (all) => {
        if (!all.length) return notice('No node has joined', 'Start an agent with a client block, and it will appear here.');
        const found = all.filter((node) => matches([node.Name, node.ID, node.Datacenter, node.NodePool, node.NodeClass, nodeStatus(node)].join(' ')));
        if (!found.length) return notice('No node matches');
        return asList ? html`<div class="card fill">${list(found, tenants)}</div>` : html`<${NodeMap} nodes=${found} tenants=${tenants} live=${live ?? []} />`;
      })}
    <//>`;
}

/** @param {{ nodes: Api.NodeRow[], tenants: Tenants, live: Api.AllocationRow[] }} props */
function NodeMap({ nodes, tenants, live }) {
  const [hovered, setHovered] = useState('');
  const pinned = useParameter('job');
  const jobs = useMemo(() => byJob(live), [live]);
  const ordered = nodes.toSorted((a, b) => a.Name.localeCompare(b.Name, 'en', { numeric: true }));
  return html`
    <div class="job-legend" role="group" aria-label="Jobs to pick out">
      ${jobs.slice(0, MOST_IN_LEGEND).map(({ job, own }) => html`
        <button key=${job} style=${colourOf(job)} aria-pressed=${job === pinned} onClick=${() => setParameters({ job: job === pinned ? '' : job })}
          onMouseEnter=${() => setHovered(job)} onMouseLeave=${() => setHovered('')}>
          <i class="job" />${job}<span class="muted">${number(own.length)}</span>
        </button>`)}
      ${jobs.length > MOST_IN_LEGEND && html`<span class="muted">and ${number(jobs.length - MOST_IN_LEGEND)} smaller jobs</span>`}
    </div>
    <div class="node-map">${ordered.slice(0, MOST_CARDS).map((node) => nodeCard(node, tenants(node), hovered || pinned))}</div>
    ${nodes.length > MOST_CARDS && html`
      <p class="muted">These are the first ${MOST_CARDS} of ${number(nodes.length)} nodes. Filter them, or see <a href=${here({ view: 'list' })}>the whole list</a>.</p>`}`;
}

/** @type {(nodes: Api.NodeRow[], tenants: Tenants) => import('../core/html.js').Children} */
const list = (nodes, tenants) => table({
  label: 'Nodes',
  rows: nodes,
  id: (node) => node.ID,
  href: (node) => links.node(node.ID),
  sort: 'Name',
  empty: null,
  columns: [
    { title: 'Name', width: '2fr', cell: (node) => cellLink(links.node(node.ID), node.Name, 'name'), order: (node) => node.Name },
    { title: 'ID', width: '90px', cell: (node) => html`<code>${short(node.ID)}</code>` },
    { title: 'Status', width: '120px', cell: (node) => badge(nodeStatus(node)), order: nodeStatus },
    { title: 'Datacenter', width: '1fr', cell: (node) => node.Datacenter, order: (node) => node.Datacenter },
    { title: 'Pool', width: '1fr', cell: (node) => node.NodePool, order: (node) => node.NodePool },
    { title: 'Allocations', width: '100px', cell: (node) => tenants(node)?.length, order: (node) => tenants(node)?.length ?? 0 },
    ...RESOURCES.map(({ field, label }) => {
      const percent = (/** @type {Api.NodeRow} */ node) => Math.round((100 * sum(tenants(node) ?? [], (each) => each[field])) / Math.max(1, capacityOf(node)[field]));
      const cell = (/** @type {Api.NodeRow} */ node) => tenants(node) && html`<span class="with-bar">${stackedBar([['reserved', percent(node)]], 100)}<span>${percent(node)}%</span></span>`;
      return { title: label, width: '1.3fr', cell, order: percent };
    }),
  ],
});
