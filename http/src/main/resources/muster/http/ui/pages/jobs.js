import { useMemo } from 'preact/hooks';
import { matcher, number, sum } from '../core/format.js';
import { html } from '../core/html.js';
import { links } from '../core/links.js';
import { page, useParameter } from '../core/router.js';
import { canBePromoted, isActive, jobKey, jobStatus, latestDeployments, total } from '../data/meaning.js';
import { paths } from '../data/paths.js';
import { useRead } from '../data/reads.js';
import { Filter, loaded, notice, Page } from '../parts/page.js';
import { Age, badge, stackedBar } from '../parts/status.js';
import { cellLink, table } from '../parts/table.js';

/** @import { Reading } from '../data/reads.js' */
/** @import { Children } from '../core/html.js' */

/** @param {Api.JobRow} job */
const kindOf = (job) => (job.Periodic ? 'periodic' : job.ParameterizedJob ? 'parameterized' : job.Type);

/**
 * For a service, only what is meant to run now counts. For a batch job, what has ended is its progress.
 * @type {(type: string, amount: (state: keyof Api.GroupSummary) => number) => Children}
 */
export function progress(type, amount) {
  const batch = type.endsWith('batch');
  /** @type {(keyof Api.GroupSummary)[]} */
  const states = batch ? ['Complete', 'Running', 'Starting', 'Queued', 'Unknown', 'Failed'] : ['Running', 'Starting', 'Queued', 'Unknown'];
  const all = sum(states, amount);
  if (!all) return html`<span class="muted">none</span>`;
  return html`<span class="with-bar">
    ${stackedBar(states.map((state) => [state.toLowerCase(), amount(state)]))}
    <span>${number(amount(states[0]))}/${number(all)} ${batch ? 'done' : 'up'}</span>
  </span>`;
}

/** @param {Api.Deployment | undefined} deployment */
function rollout(deployment) {
  if (!deployment) return null;
  const version = `v${deployment.JobVersion}`;
  if (canBePromoted(deployment)) return badge('paused', `${version} awaits promotion`);
  if (deployment.Status === 'failed' || deployment.Status === 'paused') return badge(deployment.Status, `${version} ${deployment.Status}`);
  if (!isActive(deployment)) return html`<span class="muted">${version} ${deployment.Status}</span>`;
  const groups = Object.values(deployment.TaskGroups);
  return badge('deploying', `${version} · ${number(sum(groups, (group) => group.HealthyAllocs))}/${number(sum(groups, (group) => group.DesiredTotal))} healthy`);
}

/** @type {(jobs: Api.JobRow[], deployments: Map<string, Api.Deployment> | null, empty: Children) => Children} */
export function jobTable(jobs, deployments, empty) {
  const href = (/** @type {Api.JobRow} */ job) => links.job(job.Namespace, job.ID);
  const key = (/** @type {Api.JobRow} */ job) => jobKey(job.Namespace, job.ID);
  /** @type {(import('../parts/table.js').Column<Api.JobRow> | false | null)[]} */
  const columns = [
    { title: 'Job', width: '2fr', cell: (job) => cellLink(href(job), job.ID, 'name'), order: (job) => job.ID },
    jobs.some((job) => job.Namespace !== 'default') && { title: 'Namespace', width: '1fr', cell: (job) => job.Namespace, order: (job) => job.Namespace },
    { title: 'Status', width: '100px', cell: (job) => badge(jobStatus(job)), order: jobStatus },
    deployments && { title: 'Type', width: '110px', cell: kindOf, order: kindOf },
    { title: 'Allocations', width: '1.7fr', cell: (job) => progress(job.Type, (state) => total(job.JobSummary, state)), order: (job) => total(job.JobSummary, 'Running') },
    deployments && { title: 'Rollout', width: '180px', cell: (job) => rollout(deployments.get(key(job))) },
    { title: 'Submitted', width: '96px', cell: (job) => html`<${Age} time=${job.SubmitTime} />`, order: (job) => job.SubmitTime },
  ];
  return table({ label: 'Jobs', rows: jobs, id: key, href, sort: deployments ? 'Job' : '-Submitted', empty, columns: columns.filter((column) => !!column) });
}

export function JobsPage() {
  /** @type {Reading<Api.JobRow[]>} */
  const jobs = useRead(paths.jobs);
  /** @type {Reading<Api.Deployment[]>} */
  const deployments = useRead(paths.deployments);
  const filter = useParameter('q');
  const latest = useMemo(() => latestDeployments(deployments.value ?? []), [deployments.value]);
  const found = useMemo(() => {
    const matches = matcher(filter);
    return (jobs.value ?? []).filter((job) => matches(`${job.Namespace} ${job.ID} ${job.Name} ${kindOf(job)} ${jobStatus(job)}`));
  }, [jobs.value, filter]);

  const editor = page('editor', { at: '' });
  return html`
    <${Page} title="Jobs" actions=${html`<${Filter} label="Filter jobs" /><a class="button primary" href=${editor}>Run a job</a>`}>
      <div class="card fill">
        ${loaded(jobs, 'the jobs', (all) => jobTable(found, latest,
          all.length ? notice('No job matches') : notice('There are no jobs', html`<a href=${editor}>Write one in the editor</a>, or use <code>muster job run</code>.`)))}
      </div>
    <//>`;
}
