import { count } from '../core/format.js';
import { links } from '../core/links.js';
import { page } from '../core/router.js';
import { canBePromoted, jobKey, jobLabel, latestDeployments, total } from '../data/meaning.js';

/** @typedef {{ tone: 'bad' | 'warn', text: string, detail?: string, href?: string }} Concern */

/**
 * What is wrong or waits for a person, the worst first. A list that could not be read is passed as empty.
 * @param {object} cluster
 * @param {Api.Status} [cluster.status]
 * @param {Api.NodeRow[]} cluster.nodes
 * @param {Api.JobRow[]} cluster.jobs
 * @param {Api.Deployment[]} cluster.deployments
 * @param {Api.AllocationRow[]} cluster.allocations
 * @param {Api.Check[]} cluster.checks the critical ones
 * @param {Api.Watch[]} cluster.watches
 * @returns {Concern[]}
 */
export function concernsOf({ status, nodes, jobs, deployments, allocations, checks, watches }) {
  const all = [
    ...(status ? ofServers(status) : []),
    ...nodes.flatMap(ofNode),
    ...ofJobs(jobs, deployments, allocations),
    ...ofServices(checks),
    ...watches.filter((watch) => watch.LastError).map((watch) => warn(`Watch ${watch.Name} cannot deliver`, page('watches'), watch.LastError)),
  ];
  return [...all.filter(({ tone }) => tone === 'bad'), ...all.filter(({ tone }) => tone === 'warn')];
}

/** @type {(text: string, href?: string, detail?: string) => Concern} */
const bad = (text, href, detail) => ({ tone: 'bad', text, href, detail });

/** @type {(text: string, href?: string, detail?: string) => Concern} */
const warn = (text, href, detail) => ({ tone: 'warn', text, href, detail });

/** @param {Api.Status} status */
function* ofServers(status) {
  if (status.JournalProblem) yield bad('The journal cannot be reached', '', status.JournalProblem);
  if (!status.HasLeader) yield bad('There is no leader', '', 'Tasks keep running, but nothing can be changed or scheduled');
  for (const server of status.Servers ?? []) {
    if (!server.Alive) yield bad(`Server ${server.Name} does not answer`, '', server.Address);
  }
}

/** @param {Api.NodeRow} node */
function ofNode(node) {
  const href = links.node(node.ID);
  if (node.Status === 'down' || node.Status === 'disconnected') return [bad(`Node ${node.Name} is ${node.Status}`, href, node.Datacenter)];
  return node.Drain ? [warn(`Node ${node.Name} is draining`, href)] : [];
}

/** @type {(jobs: Api.JobRow[], deployments: Api.Deployment[], allocations: Api.AllocationRow[]) => Generator<Concern>} */
function* ofJobs(jobs, deployments, allocations) {
  const latest = latestDeployments(deployments);
  const unreplaced = allocations.filter((each) => each.ClientStatus === 'failed' && each.DesiredStatus === 'run' && !each.Replaced);
  const failures = Map.groupBy(unreplaced, (each) => jobKey(each.Namespace, each.JobID));
  for (const job of jobs.filter(({ Stop }) => !Stop)) {
    const key = jobKey(job.Namespace, job.ID);
    const [name, href] = [jobLabel(job.Namespace, job.ID), links.job(job.Namespace, job.ID)];
    const [deployment, failed, queued] = [latest.get(key), failures.get(key), total(job.JobSummary, 'Queued')];
    if (deployment?.Status === 'failed') yield bad(`The rollout of ${name} failed`, href, deployment.StatusDescription);
    else if (failed) yield bad(`${name} has ${count(failed.length, 'failed allocation')}`, href, 'Not replaced yet');
    if (queued) yield warn(`${name} has ${count(queued, 'allocation')} waiting for a place`, href);
    if (deployment && canBePromoted(deployment)) yield warn(`${name} waits to be promoted`, href, `The canaries of version ${deployment.JobVersion} are healthy`);
  }
}

/** @param {Api.Check[]} critical */
const ofServices = (critical) =>
  [...Map.groupBy(critical.filter((check) => check.ServiceName), (check) => check.ServiceName)].map(([service, checks]) =>
    bad(`Service ${service} has ${count(checks.length, 'critical check')}`, links.service(service), checks[0].Output));
