import { dayAndClock, millis, short } from '../core/format.js';
import { html } from '../core/html.js';
import { page, withQuery } from '../core/router.js';
import { send } from '../data/api.js';
import { capacityOf, holdsResources, nodeStatus } from '../data/meaning.js';
import { paths } from '../data/paths.js';
import { useRead } from '../data/reads.js';
import { actionButton } from '../parts/action.js';
import { Card, facts, loaded, Page } from '../parts/page.js';
import { badge } from '../parts/status.js';
import { Why } from '../parts/why.js';
import { allocationTable } from './allocations.js';
import { legend, shares, squares } from './placement.js';

/** @import { Reading } from '../data/reads.js' */

const MINUTE_NANOS = 60e9;
const DEADLINES = [[60, 'After 1 hour'], [10, 'After 10 minutes'], [24 * 60, 'After 1 day'], [0, 'Never'], [-1, 'At once']];

/** @param {{ id: string }} props */
export function NodePage({ id }) {
  /** @type {Reading<Api.Node>} */
  const reading = useRead(paths.node(id));
  /** @type {Reading<Api.AllocationRow[]>} */
  const allocations = useRead(withQuery(paths.allocations, { node: id }));
  const node = reading.value;
  return html`
    <${Page} title=${node?.Name ?? short(id)} parent=${html`<a href=${page('clients')}>Nodes</a>`}
      status=${node && badge(nodeStatus(node))} actions=${node && actions(node)}>
      ${node && summary(node)}
      <div class="with-aside">
        <div class="stack">
          ${loaded(reading, 'this node', (found) => html`
            <${Card} title="What runs here">
              ${loaded(allocations, 'its allocations', (all) => picture(found, all.filter(holdsResources)))}
            <//>
            ${!!allocations.value?.length && html`<${Card} title="Allocations" flush>${allocationTable(allocations.value, ['Node', 'Job'], null)}<//>`}
            ${properties('Attributes', found.Attributes)}
            ${properties('Meta', found.Meta)}`)}
        </div>
        <${Why} kind="node" id=${id} version=${node?.ModifyIndex} />
      </div>
    <//>`;
}

/** @type {(node: Api.Node, placed: Api.AllocationRow[]) => import('../core/html.js').Children} */
const picture = (node, placed) => [shares(placed, capacityOf(node)), squares(placed), legend(placed)];

/** @param {Api.Node} node */
function summary(node) {
  const drivers = Object.entries(node.Drivers).filter(([, driver]) => driver.Detected);
  const deadline = node.DrainStrategy?.Deadline ? node.DrainStrategy.ForceDeadline : null;
  return facts([
    ['ID', html`<code title=${node.ID}>${short(node.ID)}</code>`],
    ['Address', node.HTTPAddr],
    ['Datacenter', node.Datacenter],
    ['Pool', node.NodePool],
    ['Class', node.NodeClass],
    ['Drivers', drivers.length > 0 && drivers.map(([name, driver]) => badge(driver.Healthy ? 'healthy' : 'unhealthy', driver.Healthy ? name : `${name} (unhealthy)`))],
    ['Drain ends by', deadline && dayAndClock(millis(deadline))],
  ]);
}

/** @type {(title: string, texts: Api.Texts) => import('../core/html.js').Children} */
const properties = (title, texts) => Object.keys(texts).length > 0 && html`
  <details class="card">
    <summary>${title}<span class="muted">${Object.keys(texts).length}</span></summary>
    <dl class="properties">${Object.entries(texts).map(([name, value]) => html`<dt>${name}</dt><dd>${value}</dd>`)}</dl>
  </details>`;

/** @param {Api.Node} node */
function actions(node) {
  const drain = (/** @type {object} */ body) => send('POST', paths.node(node.ID, '/drain'), body);
  if (node.Drain) {
    return actionButton({
      label: 'Cancel drain',
      question: `Cancel the drain of ${node.Name}?`,
      detail: 'The node takes new allocations again. Those that have moved stay where they are.',
      run: () => drain({ DrainSpec: null, MarkEligible: true }),
      done: `${node.Name} is no longer draining`,
    });
  }
  const other = node.SchedulingEligibility === 'eligible' ? 'ineligible' : 'eligible';
  return [
    actionButton({
      label: `Make ${other}`,
      question: `Make ${node.Name} ${other}?`,
      detail: other === 'eligible' ? 'New allocations may be placed on it again.' : 'What runs there stays, and nothing new is placed on it.',
      run: () => send('POST', paths.node(node.ID, '/eligibility'), { Eligibility: other }),
      done: `${node.Name} is ${other}`,
    }),
    actionButton({
      label: 'Drain',
      look: 'danger',
      question: `Drain ${node.Name}?`,
      detail: html`
        <p>Its allocations move to other nodes, as fast as each job allows.</p>
        <label>Stop whatever is left
          <select name="minutes">${DEADLINES.map(([minutes, label]) => html`<option value=${minutes}>${label}</option>`)}</select>
        </label>
        <label class="check"><input type="checkbox" name="keep" />Leave system jobs running</label>`,
      run: (fields) => drain({ DrainSpec: { Deadline: Number(fields.get('minutes')) * MINUTE_NANOS, IgnoreSystemJobs: fields.has('keep') } }),
      done: `${node.Name} is draining`,
    }),
  ];
}
