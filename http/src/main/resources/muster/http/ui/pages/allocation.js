import { clock, count, dayAndClock, millis, short } from '../core/format.js';
import { html } from '../core/html.js';
import { links } from '../core/links.js';
import { page } from '../core/router.js';
import { send } from '../data/api.js';
import { allocationStatus, holdsResources, jobLabel } from '../data/meaning.js';
import { useMoment, useRead } from '../data/reads.js';
import { actionButton } from '../parts/action.js';
import { Card, facts, loaded, notice, Page } from '../parts/page.js';
import { Age, badge } from '../parts/status.js';
import { Why } from '../parts/why.js';
import { Logs } from './logs.js';
import { Usage } from './usage.js';

/** @param {{ id: string }} props */
export function AllocationPage({ id }) {
  /** @type {import('../data/reads.js').Reading<Api.Allocation>} */
  const reading = useRead(`/v1/allocation/${encodeURIComponent(id)}`);
  const allocation = reading.value;
  const past = !!useMoment();
  return html`
    <${Page} title=${allocation?.Name ?? short(id)} parent=${html`<a href=${page('allocations')}>Allocations</a>`}
      status=${allocation && badges(allocation)} actions=${allocation && holdsResources(allocation) && actions(allocation)}>
      ${allocation && summary(allocation)}
      <div class="with-aside">
        <div class="stack">
          ${loaded(reading, 'this allocation', (found) => html`
            ${!past && found.ClientStatus === 'running' && html`<${Usage} allocation=${found} />`}
            ${!past && found.TaskStates && html`<${Logs} id=${id} tasks=${Object.keys(found.TaskStates)} />`}
            ${events(found)}
            ${past && html`<p class="muted">Logs and resource use stay on the node, so they show only in the present.</p>`}`)}
        </div>
        <${Why} kind="allocation" id=${id} version=${allocation?.ModifyIndex} />
      </div>
    <//>`;
}

/** @param {Api.Allocation} allocation */
function badges(allocation) {
  const { Canary = false, Healthy = null } = allocation.DeploymentStatus ?? {};
  const live = holdsResources(allocation);
  return [badge(allocationStatus(allocation)), live && Canary && badge('canary'), live && Healthy !== null && badge(Healthy ? 'healthy' : 'unhealthy')];
}

/** @param {Api.Allocation} allocation */
function summary(allocation) {
  const other = (/** @type {string} */ id) => id && html`<a class="id" href=${links.allocation(id)}>${short(id)}</a>`;
  const ports = allocation.AllocatedResources.Shared.Ports ?? [];
  return facts([
    ['ID', html`<code title=${allocation.ID}>${short(allocation.ID)}</code>`],
    ['Job', html`<a href=${links.job(allocation.Namespace, allocation.JobID)}>${jobLabel(allocation.Namespace, allocation.JobID)}</a>`],
    ['Version', `v${allocation.Job.Version}`],
    ['Node', html`<a href=${links.node(allocation.NodeID)}>${allocation.NodeName}</a>`],
    ['Created', html`<${Age} time=${allocation.CreateTime} />`],
    ['Replaces', other(allocation.PreviousAllocation)],
    ['Replaced by', other(allocation.NextAllocation)],
    ...ports.map(({ Label, HostIP, Value }) => /** @type {[string, string]} */ ([`Port ${Label}`, `${HostIP}:${Value}`])),
  ]);
}

/** @param {Api.Allocation} allocation */
function events(allocation) {
  const tasks = Object.entries(allocation.TaskStates ?? {});
  if (!tasks.length) return html`<${Card} title="Events">${notice('Its node has reported nothing about it')}<//>`;
  return tasks.map(([name, task]) => html`
    <${Card} key=${name} title="Events of ${name}" flush
      aside=${[task.Restarts > 0 && html`<span class="muted">${count(task.Restarts, 'restart')}</span>`, badge(task.Failed ? 'failed' : task.State)]}>
      <ul class="events">
        ${task.Events?.toReversed().map((event) => html`
          <li class=${event.FailsTask ? 'bad' : ''}>
            <time class="muted" title=${dayAndClock(millis(event.Time))}>${clock(millis(event.Time))}</time>
            <b>${event.Type}</b><span>${event.DisplayMessage}</span>
          </li>`)}
      </ul>
    <//>`);
}

/** @param {Api.Allocation} allocation */
const actions = ({ ID, Name }) => [
  actionButton({
    label: 'Restart',
    question: `Restart ${Name}?`,
    detail: 'Its running tasks start again on the same node.',
    run: () => send('POST', `/v1/client/allocation/${ID}/restart`, {}),
    done: `${Name} is restarting`,
  }),
  actionButton({
    label: 'Stop',
    look: 'danger',
    question: `Stop ${Name}?`,
    detail: 'The scheduler places another in its stead.',
    run: () => send('POST', `/v1/allocation/${ID}/stop`),
    done: `${Name} is stopping`,
  }),
];
