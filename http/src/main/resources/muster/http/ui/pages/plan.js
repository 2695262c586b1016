import { count, number } from '../core/format.js';
import { html } from '../core/html.js';
import { jobDiff } from '../parts/diff.js';
import { badge } from '../parts/status.js';

/** A field of the plan, the status whose colour it takes, and its words. */
const FATES = [
  ['Place', 'running', 'to place'],
  ['Canary', 'canary', 'as canary'],
  ['DestructiveUpdate', 'warning', 'to replace'],
  ['InPlaceUpdate', 'pending', 'to update in place'],
  ['Migrate', 'warning', 'to move'],
  ['Stop', 'failed', 'to stop'],
  ['Preemptions', 'failed', 'of other jobs to evict'],
  ['Ignore', 'idle', 'left alone'],
];

/** @param {Api.PlacementFailure} failure */
const obstacles = (failure) => [
  ...(failure.NodesEvaluated ? [] : ['No node is eligible in its datacenters and pool']),
  ...Object.entries(failure.ConstraintFiltered ?? {}).map(([rule, nodes]) => `${count(nodes, 'node')} ruled out by ${rule}`),
  ...Object.entries(failure.DimensionExhausted ?? {}).map(([resource, nodes]) => `${count(nodes, 'node')} short of ${resource}`),
];

/** @param {Api.Plan} plan */
export const planView = (plan) => html`
  <div class="plan">
    ${Object.entries(plan.Annotations.DesiredTGUpdates).map(([group, fates]) => html`
      <p class="standing"><b>${group}</b>${FATES.map(([field, look, words]) => fates[field] > 0 && badge(look, `${number(fates[field])} ${words}`))}</p>`)}
    ${Object.entries(plan.FailedTGAllocs ?? {}).map(([group, failure]) => html`
      <div class="complaint warn">
        <b>${count(failure.CoalescedFailures + 1, 'allocation')} of ${group} would wait for a place</b>
        ${obstacles(failure).map((text) => html`<div>${text}</div>`)}
      </div>`)}
    ${plan.Warnings && html`<div class="complaint warn">${plan.Warnings}</div>`}
    ${jobDiff(plan.Diff)}
  </div>`;
