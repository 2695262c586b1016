// The picture of what runs where. A job has the same colour wherever it is drawn.

import { count, number, sum } from '../core/format.js';
import { classes, html } from '../core/html.js';
import { links } from '../core/links.js';
import { capacityOf, jobLabel, nodeStatus } from '../data/meaning.js';
import { badge, RESOURCES } from '../parts/status.js';

/** @import { Children } from '../core/html.js' */

const HUES = [262, 165, 55, 335, 215, 120, 300, 25, 190, 90];
const MOST_COLOURS_KEPT = 5_000;
const MOST_SEGMENTS = 30;
const MOST_SQUARES = 120;
const MOST_NAMED = 6;

/** @type {Map<string, number>} */
const hues = new Map();

/**
 * Given out in turn and not by a hash, so that the first ten jobs all differ.
 * @param {string} job
 */
export function colourOf(job) {
  if (hues.size > MOST_COLOURS_KEPT) hues.clear();
  if (!hues.has(job)) hues.set(job, HUES[hues.size % HUES.length]);
  return { '--hue': hues.get(job) };
}

/** @param {Api.AllocationRow} allocation */
const jobOf = (allocation) => jobLabel(allocation.Namespace, allocation.JobID);

/**
 * The job that holds most memory first.
 * @param {Api.AllocationRow[]} allocations
 */
export const byJob = (allocations) =>
  [...Map.groupBy(allocations, jobOf)]
    .map(([job, own]) => ({ job, own, CPU: sum(own, (each) => each.CPU), MemoryMB: sum(own, (each) => each.MemoryMB) }))
    .sort((a, b) => b.MemoryMB - a.MemoryMB || a.job.localeCompare(b.job));

/**
 * How much of each resource is reserved, and by which jobs.
 * @param {Api.AllocationRow[]} allocations
 * @param {{ CPU: number, MemoryMB: number }} offered
 * @param {string} picked the job that stands out, if any
 */
export function shares(allocations, offered, picked = '') {
  const jobs = byJob(allocations);
  return RESOURCES.map(({ field, label, format }) => {
    const used = sum(jobs, (job) => job[field]);
    const width = (/** @type {number} */ amount) => `${(100 * amount) / Math.max(1, offered[field])}%`;
    const rest = sum(jobs.slice(MOST_SEGMENTS), (job) => job[field]);
    return html`
      <div class="share">
        <div><span>${label}</span><span class="muted">${format(used)} of ${format(offered[field])}</span><b>${Math.round((100 * used) / Math.max(1, offered[field]))}%</b></div>
        <span class="bar">
          ${jobs.slice(0, MOST_SEGMENTS).map(({ job, [field]: amount }) => html`
            <i key=${job} class=${classes('job', picked && picked !== job && 'faded')} title="${job}: ${format(amount)}"
              style=${{ ...colourOf(job), width: width(amount) }} />`)}
          ${rest > 0 && html`<i class="idle" title="Other jobs: ${format(rest)}" style=${{ width: width(rest) }} />`}
        </span>
      </div>`;
  });
}

/**
 * Which colour is whose, for the largest jobs.
 * @param {Api.AllocationRow[]} allocations
 */
export const legend = (allocations) => allocations.length > 0 && html`<div class="legend">
  ${byJob(allocations).slice(0, MOST_NAMED).map(({ job }) => html`<span class="job" style=${colourOf(job)}>${job}</span>`)}
</div>`;

/** @type {(allocations: Api.AllocationRow[], picked?: string) => Children} */
export function squares(allocations, picked = '') {
  const ordered = byJob(allocations).sort((a, b) => Number(b.job === picked) - Number(a.job === picked)).flatMap(({ own }) => own);
  return html`<div class="squares">
    ${ordered.slice(0, MOST_SQUARES).map((each) => html`
      <a key=${each.ID} tabindex="-1" href=${links.allocation(each.ID)} style=${colourOf(jobOf(each))}
        title="${each.Name} (${each.ClientStatus})" aria-label=${each.Name}
        class=${classes('job', each.ClientStatus !== 'running' && 'hollow', picked && picked !== jobOf(each) && 'faded')} />`)}
    ${ordered.length > MOST_SQUARES && html`<span class="muted">and ${number(ordered.length - MOST_SQUARES)} more</span>`}
    ${!ordered.length && html`<span class="muted">Nothing runs here</span>`}
  </div>`;
}

/**
 * @param {Api.NodeRow} node
 * @param {Api.AllocationRow[] | undefined} allocations those that hold resources on it, if they could be read
 * @param {string} picked
 */
export const nodeCard = (node, allocations, picked) => html`
  <article key=${node.ID} class="card node ${node.Status}" aria-label=${node.Name}>
    <header><a href=${links.node(node.ID)}>${node.Name}</a>${badge(nodeStatus(node))}</header>
    <div class="muted">${[node.Datacenter, node.NodeClass, allocations && count(allocations.length, 'allocation')].filter(Boolean).join(' · ')}</div>
    ${allocations && [shares(allocations, capacityOf(node), picked), squares(allocations, picked)]}
  </article>`;
