import { matcher, short } from '../core/format.js';
import { html } from '../core/html.js';
import { links } from '../core/links.js';
import { page, useParameter, withQuery } from '../core/router.js';
import { jobLabel } from '../data/meaning.js';
import { paths } from '../data/paths.js';
import { useRead } from '../data/reads.js';
import { Card, Filter, loaded, notice, Page } from '../parts/page.js';
import { badge, tags } from '../parts/status.js';
import { cellLink, table } from '../parts/table.js';

/** @import { Reading } from '../data/reads.js' */
/** @typedef {{ name: string, namespace: string, tags: string[], checks?: Api.Check[] }} Service in the catalog if it has no namespace */

const WORST_FIRST = ['critical', 'warning', 'passing'];
const MOST_COMPLAINTS = 20;

/** @param {Api.Check[]} checks */
const health = (checks) => checks.length
  ? WORST_FIRST.map((status) => {
    const amount = checks.filter((check) => check.Status === status).length;
    return amount > 0 && badge(status, `${amount} ${status}`);
  })
  : html`<span class="muted">no checks</span>`;

/** @param {Api.Check[]} checks */
const rank = (checks = []) => (WORST_FIRST.findIndex((status) => checks.some((check) => check.Status === status)) + 4) % 4;

export function ServicesPage() {
  /** @type {Reading<Record<string, string[]>>} */
  const catalog = useRead(paths.catalog);
  /** @type {Reading<Api.Check[]>} */
  const checks = useRead(paths.checks('any'));
  /** @type {Reading<Api.JobServices[]>} */
  const ofJobs = useRead('/v1/services?namespace=*');
  const matches = matcher(useParameter('q'));

  const checksOf = checks.value && Map.groupBy(checks.value, (check) => check.ServiceName);
  /** @type {Service[]} */
  const all = [
    ...Object.entries(catalog.value ?? {}).map(([name, own]) => ({ name, namespace: '', tags: own, checks: checksOf && (checksOf.get(name) ?? []) })),
    ...(ofJobs.value ?? []).flatMap(({ Namespace, Services }) => Services.map((each) => ({ name: each.ServiceName, namespace: Namespace, tags: each.Tags }))),
  ];
  const href = (/** @type {Service} */ service) => links.service(service.name, service.namespace);
  const unread = catalog.error && ofJobs.value ? ['consul', catalog.error] : ofJobs.error && catalog.value && ['nomad', ofJobs.error];
  return html`
    <${Page} title="Services" actions=${html`<${Filter} label="Filter services" />`}>
      ${unread && html`<p class="muted">Services with the provider ${unread[0]} cannot be read.</p>`}
      <div class="card fill">
        ${loaded(/** @type {Reading<unknown>} */ (catalog.error ? ofJobs : catalog), 'the services', () => table({
          label: 'Services',
          rows: all.filter((service) => matches(`${service.name} ${service.namespace} ${service.tags.join(' ')}`)),
          id: (service) => `${service.namespace}/${service.name}`,
          href,
          sort: 'Checks',
          empty: all.length ? notice('No service matches') : notice('There are no services', html`A job's <code>service</code> block registers one.`),
          columns: [
            { title: 'Service', width: '1.5fr', cell: (service) => cellLink(href(service), jobLabel(service.namespace || 'default', service.name), 'name'), order: (service) => service.name },
            { title: 'Checks', width: '1.5fr', cell: (service) => service.checks && health(service.checks), order: (service) => rank(service.checks) },
            { title: 'Tags', width: '2fr', cell: (service) => tags(service.tags) },
            { title: 'Provider', width: '100px', cell: (service) => (service.namespace ? 'nomad' : 'consul'), order: (service) => service.namespace },
          ],
        }))}
      </div>
    <//>`;
}

/** @param {{ id: string }} props */
export function ServicePage({ id: name }) {
  const namespace = useParameter('namespace');
  /** @type {Reading<any[]>} */
  const reading = useRead(namespace ? withQuery(`/v1/service/${encodeURIComponent(name)}`, { namespace }) : paths.instances(name));
  return html`
    <${Page} title=${name} parent=${html`<a href=${page('services')}>Services</a>`}>
      ${loaded(reading, 'this service', (instances) => !instances.length ? notice('It has no instances') : namespace ? ofJob(instances) : inCatalog(instances))}
    <//>`;
}

/**
 * The ID of a job's instance holds that of its allocation.
 * @param {string} id
 */
function origin(id) {
  const allocation = id.match(/^_nomad-task-([0-9a-f-]{36})-/)?.[1];
  return allocation ? cellLink(links.allocation(allocation), short(allocation), 'id') : html`<span title=${id}>${id}</span>`;
}

/** @param {Api.Instance[]} instances */
function inCatalog(instances) {
  const failing = instances.flatMap((instance) => instance.Checks).filter((check) => check.Status !== 'passing');
  const address = (/** @type {Api.Instance} */ { Node, Service }) => `${Service.Address || Node.Address}:${Service.Port}`;
  return html`
    ${failing.length > 0 && html`
      <${Card} title="Checks that do not pass" aside=${failing.length > MOST_COMPLAINTS && `${MOST_COMPLAINTS} of ${failing.length}`} flush>
        <ul class="events checks">
          ${failing.slice(0, MOST_COMPLAINTS).map((check) => html`<li><span>${badge(check.Status)}</span><b>${check.Name} on ${check.Node}</b><code>${check.Output}</code></li>`)}
        </ul>
      <//>`}
    <${Card} title="Instances" flush>
      ${table({
        label: 'Instances',
        rows: instances,
        id: ({ Node, Service }) => `${Node.Node}/${Service.ID}`,
        sort: 'Checks',
        empty: null,
        columns: [
          { title: 'Address', width: '1fr', cell: (each) => html`<code>${address(each)}</code>`, order: address },
          { title: 'Node', width: '1fr', cell: (each) => each.Node.Node, order: (each) => each.Node.Node },
          { title: 'Checks', width: '1.3fr', cell: (each) => health(each.Checks), order: (each) => rank(each.Checks) },
          { title: 'Tags', width: '1.3fr', cell: (each) => tags(each.Service.Tags) },
          { title: 'Allocation or ID', width: '1fr', cell: ({ Service }) => origin(Service.ID) },
        ],
      })}
    <//>`;
}

/** @param {Api.JobService[]} instances */
const ofJob = (instances) => html`
  <${Card} title="Instances" flush>
    ${table({
      label: 'Instances',
      rows: instances,
      id: (each) => each.ID,
      href: (each) => links.allocation(each.AllocID),
      sort: 'Address',
      empty: null,
      columns: [
        { title: 'Address', width: '1fr', cell: (each) => html`<code>${each.Address}:${each.Port}</code>`, order: (each) => `${each.Address}:${each.Port}` },
        { title: 'Allocation', width: '1fr', cell: (each) => cellLink(links.allocation(each.AllocID), short(each.AllocID), 'id') },
        { title: 'Job', width: '1fr', cell: (each) => cellLink(links.job(each.Namespace, each.JobID), each.JobID), order: (each) => each.JobID },
        { title: 'Tags', width: '2fr', cell: (each) => tags(each.Tags) },
      ],
    })}
  <//>`;
