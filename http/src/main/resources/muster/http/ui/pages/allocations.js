import { useMemo } from 'preact/hooks';
import { cpu, matcher, memory, number, short } from '../core/format.js';
import { html } from '../core/html.js';
import { links } from '../core/links.js';
import { useParameter } from '../core/router.js';
import { allocationStatus, jobLabel } from '../data/meaning.js';
import { paths } from '../data/paths.js';
import { useRead } from '../data/reads.js';
import { Filter, loaded, notice, Page, Switch } from '../parts/page.js';
import { Age, badge } from '../parts/status.js';
import { cellLink, table } from '../parts/table.js';

/** @typedef {Api.AllocationRow} Row */

/** @param {Row} row */
const statusOf = (row) => (row.Healthy === false && row.ClientStatus === 'running' ? 'unhealthy' : allocationStatus(row));

/** @type {import('../parts/table.js').Column<Row>[]} */
const COLUMNS = [
  { title: 'ID', width: '76px', cell: (row) => cellLink(links.allocation(row.ID), short(row.ID), 'id'), order: (row) => row.ID },
  { title: 'Name', width: '2fr', cell: (row) => html`<span class="name">${row.Name}</span>`, order: (row) => row.Name },
  { title: 'Status', width: '100px', cell: (row) => badge(statusOf(row)), order: statusOf },
  { title: 'Job', width: '1fr', cell: (row) => cellLink(links.job(row.Namespace, row.JobID), jobLabel(row.Namespace, row.JobID)), order: (row) => row.JobID },
  { title: 'Version', width: '64px', cell: (row) => `v${row.JobVersion}`, order: (row) => row.JobVersion },
  { title: 'Node', width: '1fr', cell: (row) => cellLink(links.node(row.NodeID), row.NodeName), order: (row) => row.NodeName },
  { title: 'Reserved', width: '140px', cell: (row) => html`<span class="muted">${cpu(row.CPU)} · ${memory(row.MemoryMB)}</span>`, order: (row) => row.MemoryMB },
  { title: 'Created', width: '96px', cell: (row) => html`<${Age} time=${row.CreateTime} />`, order: (row) => row.CreateTime },
];

/**
 * @param {Row[]} rows
 * @param {string[]} without the titles of columns that the page makes needless
 * @param {import('../core/html.js').Children} empty
 */
export const allocationTable = (rows, without, empty) => table({
  label: 'Allocations',
  rows,
  columns: COLUMNS.filter(({ title }) => !without.includes(title)),
  id: (row) => row.ID,
  href: (row) => links.allocation(row.ID),
  sort: '-Created',
  empty,
});

const STATUSES = ['running', 'pending', 'failed', 'lost', 'unknown', 'complete'];

export function AllocationsPage() {
  /** @type {import('../data/reads.js').Reading<Row[]>} */
  const reading = useRead(paths.allocations);
  const [filter, status] = [useParameter('q'), useParameter('status')];
  const { matching, byStatus } = useMemo(() => {
    const matches = matcher(filter);
    const found = (reading.value ?? []).filter((row) => matches(`${row.ID} ${row.Namespace} ${row.Name} ${row.NodeName} ${statusOf(row)}`));
    return { matching: found, byStatus: Map.groupBy(found, (row) => row.ClientStatus) };
  }, [reading.value, filter]);

  /** @type {(value: string, label: string, rows?: Row[]) => [string, import('../core/html.js').Children]} */
  const option = (value, label, rows = []) => [value, html`${label}<small>${number(rows.length)}</small>`];
  const options = [option('', 'All', matching), ...STATUSES.filter((each) => byStatus.has(each) || each === status).map((each) => option(each, each, byStatus.get(each)))];
  return html`
    <${Page} title="Allocations" actions=${html`<${Filter} label="Filter allocations" />${reading.value && html`<${Switch} name="status" options=${options} />`}`}>
      <div class="card fill">
        ${loaded(reading, 'the allocations', (all) => allocationTable(
          status ? (byStatus.get(status) ?? []) : matching,
          [],
          all.length ? notice('No allocation matches') : notice('There are no allocations', 'They appear when a job is placed on a node.')))}
      </div>
    <//>`;
}
