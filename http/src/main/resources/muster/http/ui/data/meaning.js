// What the API's fields amount to, for more than one page.

import { sum } from '../core/format.js';

/** @param {Api.AllocationCommon} allocation */
export const holdsResources = (allocation) =>
  allocation.DesiredStatus === 'run' && ['pending', 'running', 'unknown'].includes(allocation.ClientStatus);

/** @param {Api.AllocationCommon} allocation */
export const allocationStatus = (allocation) =>
  allocation.DesiredStatus !== 'run' && ['pending', 'running'].includes(allocation.ClientStatus)
    ? 'stopping'
    : allocation.ClientStatus;

/** @param {Api.JobCommon} job */
export const jobStatus = (job) => (job.Stop ? 'stopped' : job.Status);

/** @param {Api.NodeRow} node */
export function nodeStatus(node) {
  if (node.Status !== 'ready') return node.Status;
  if (node.Drain) return 'draining';
  return node.SchedulingEligibility === 'eligible' ? 'ready' : 'ineligible';
}

/**
 * What a node offers to allocations.
 * @param {Api.NodeRow} node
 */
export const capacityOf = ({ NodeResources: all, ReservedResources: reserved }) => ({
  CPU: all.Cpu.CpuShares - reserved.Cpu.CpuShares,
  MemoryMB: all.Memory.MemoryMB - reserved.Memory.MemoryMB,
});

/** @type {(summary: Api.JobSummary, state: keyof Api.GroupSummary) => number} */
export const total = (summary, state) => sum(Object.values(summary.Summary), (group) => group[state]);

/** @param {Api.Deployment} deployment */
export const isActive = (deployment) => !['successful', 'failed', 'cancelled'].includes(deployment.Status);

/** @param {Api.Deployment} deployment */
export const unpromotedGroups = (deployment) =>
  isActive(deployment) ? Object.values(deployment.TaskGroups).filter((group) => group.DesiredCanaries > 0 && !group.Promoted) : [];

/** @param {Api.Deployment} deployment */
export function canBePromoted(deployment) {
  const waiting = unpromotedGroups(deployment);
  return waiting.length > 0 && waiting.every((group) => group.HealthyAllocs >= group.DesiredCanaries);
}

/** @type {(namespace: string, id: string) => string} */
export const jobKey = (namespace, id) => `${namespace}/${id}`;

/** @type {(namespace: string, id: string) => string} */
export const jobLabel = (namespace, id) => (namespace === 'default' ? id : jobKey(namespace, id));

/**
 * Each job's latest deployment, by {@link jobKey}.
 * @param {Api.Deployment[]} oldestFirst
 */
export const latestDeployments = (oldestFirst) =>
  new Map(oldestFirst.map((deployment) => [jobKey(deployment.Namespace, deployment.JobID), deployment]));
