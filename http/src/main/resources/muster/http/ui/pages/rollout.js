import { count, number } from '../core/format.js';
import { html } from '../core/html.js';
import { send } from '../data/api.js';
import { canBePromoted, isActive, unpromotedGroups } from '../data/meaning.js';
import { actionButton } from '../parts/action.js';
import { Card } from '../parts/page.js';
import { badge, stackedBar } from '../parts/status.js';

/** Up to this many, each allocation has a block of its own in the bar. */
const MOST_BLOCKS = 40;

/** @param {Api.Deployment} deployment */
export const rollout = (deployment) => html`
  <${Card} title="Rollout of version ${deployment.JobVersion}" aside=${isActive(deployment) && actions(deployment)}>
    <p class="standing">${badge(deployment.Status === 'running' ? 'deploying' : deployment.Status)}<span>${deployment.StatusDescription}</span></p>
    ${Object.entries(deployment.TaskGroups).map(([name, group]) => progress(name, group))}
  <//>`;

/** @type {(name: string, group: Api.GroupRollout) => import('../core/html.js').Children} */
function progress(name, { HealthyAllocs: healthy, UnhealthyAllocs: unhealthy, PlacedAllocs: placed, DesiredTotal: desired, ...group }) {
  /** @type {[string, number][]} */
  const amounts = [['healthy', healthy], ['unhealthy', unhealthy], ['starting', Math.max(0, placed - healthy - unhealthy)]];
  const whole = Math.max(desired, placed);
  const canaries = group.DesiredCanaries > 0 && `${count(group.DesiredCanaries, 'canary', 'canaries')}${group.Promoted ? ', promoted' : ''}`;
  const notes = [canaries, ...amounts.slice(1).map(([status, amount]) => amount > 0 && `${number(amount)} ${status}`)];
  return html`
    <div class="share rollout" style=${{ '--blocks': whole <= MOST_BLOCKS ? whole : 1 }}>
      <div><span>${name}</span><span class="muted">${notes.filter(Boolean).join(' · ')}</span><b>${number(healthy)} of ${number(desired)} healthy</b></div>
      ${stackedBar(amounts, whole)}
    </div>`;
}

/** @param {Api.Deployment} deployment */
function actions(deployment) {
  const { ID, JobVersion: version } = deployment;
  /** @type {(verb: string, body?: object) => Promise<unknown>} */
  const ask = (verb, body) => send('POST', `/v1/deployment/${verb}/${ID}`, { DeploymentID: ID, ...body });
  const paused = deployment.Status === 'paused';
  return [
    actionButton({
      label: paused ? 'Resume' : 'Pause',
      question: `${paused ? 'Resume' : 'Pause'} the rollout of version ${version}?`,
      run: () => ask('pause', { Pause: !paused }),
      done: paused ? 'The rollout goes on' : 'The rollout is paused',
    }),
    actionButton({
      label: 'Fail',
      look: 'danger',
      question: `Fail the rollout of version ${version}?`,
      detail: 'Nothing more is replaced. A job with auto_revert goes back to its last stable version.',
      run: () => ask('fail'),
      done: 'The rollout is marked as failed',
    }),
    unpromotedGroups(deployment).length > 0 && actionButton({
      label: 'Promote',
      look: 'primary',
      question: `Promote version ${version}?`,
      detail: 'The allocations of earlier versions are then replaced.',
      unavailable: canBePromoted(deployment) ? undefined : 'Not every canary is healthy yet',
      run: () => ask('promote', { All: true }),
      done: `Version ${version} is promoted`,
    }),
  ];
}
