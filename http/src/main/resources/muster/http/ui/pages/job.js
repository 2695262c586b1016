import { count } from '../core/format.js';
import { html } from '../core/html.js';
import { links } from '../core/links.js';
import { page, useParameter, withQuery } from '../core/router.js';
import { send } from '../data/api.js';
import { jobStatus } from '../data/meaning.js';
import { paths } from '../data/paths.js';
import { useMoment, useRead } from '../data/reads.js';
import { actionButton } from '../parts/action.js';
import { jobDiff } from '../parts/diff.js';
import { Card, facts, loaded, notice, Page, Switch } from '../parts/page.js';
import { Age, badge, tags } from '../parts/status.js';
import { Why } from '../parts/why.js';
import { allocationTable } from './allocations.js';
import { jobTable, progress } from './jobs.js';
import { rollout } from './rollout.js';

/** @import { Reading } from '../data/reads.js' */

const TABS = [['status', 'Status'], ['versions', 'Versions'], ['definition', 'Definition']];

/** @param {{ id: string }} props the job's ID, then `@` and its namespace */
export function JobPage({ id: address }) {
  const [, id = address, namespace = 'default'] = address.match(/^(.*)@([^@]+)$/s) ?? [];
  /** @type {Reading<Api.Job>} */
  const reading = useRead(paths.job(namespace, id));
  /** @type {Reading<Api.JobSummary>} */
  const summary = useRead(paths.job(namespace, id, '/summary'));
  /** @type {Reading<Api.Deployment | null>} */
  const { value: deployment } = useRead(paths.job(namespace, id, '/deployment'));
  const job = reading.value;
  const tab = useParameter('tab');
  const past = !!useMoment();

  /** @param {Api.Job} found */
  function body(found) {
    if (tab === 'versions') return html`<${Versions} job=${found} />`;
    if (tab === 'definition') return html`<${Definition} job=${found} />`;
    if (isTemplate(found)) return html`<${Launches} job=${found} />`;
    return html`${deployment && !found.Stop && rollout(deployment)}${groups(found, summary.value)}<${Allocations} job=${found} />`;
  }

  return html`
    <${Page} title=${id} parent=${html`<a href=${page('jobs')}>Jobs</a>`} status=${job && badge(jobStatus(job))} actions=${job && actions(job, past)}>
      ${job && facts([
        ['Type', job.Type],
        ['Namespace', job.Namespace],
        ['Version', `v${job.Version}`],
        ['Priority', job.Priority],
        ['Node pool', job.NodePool],
        ['Launched by', job.ParentID && html`<a href=${links.job(namespace, job.ParentID)}>${job.ParentID}</a>`],
        ['Submitted', html`<${Age} time=${job.SubmitTime} />`],
      ])}
      ${job && html`<${Switch} name="tab" look="tabs" options=${TABS} />`}
      <div class="with-aside">
        <div class="stack">${loaded(reading, 'this job', body)}</div>
        <${Why} kind="job" id=${id} namespace=${namespace} version=${JSON.stringify([job?.ModifyIndex, deployment?.ModifyIndex, summary.value])} />
      </div>
    <//>`;
}

/** @param {Api.Job} job */
const isTemplate = (job) => !job.ParentID && !!(job.Periodic || job.ParameterizedJob);

/** @type {(job: Api.Job, summary?: Api.JobSummary) => import('../core/html.js').Children} */
const groups = (job, summary) => html`
  <${Card} title="Groups" flush>
    <ul class="groups">
      ${job.TaskGroups.map((group) => html`
        <li key=${group.Name}>
          <b>${group.Name}</b>
          <span>${tags(group.Tasks.map((task) => `${task.Name} · ${task.Driver}`))}</span>
          ${progress(job.Type, (state) => summary?.Summary[group.Name]?.[state] ?? 0)}
          ${!job.Stop && !job.Type.startsWith('sys') && scaleButton(job, group)}
        </li>`)}
    </ul>
  <//>`;

/** @type {(job: Api.Job, group: Api.Group) => import('../core/html.js').Children} */
const scaleButton = (job, group) => actionButton({
  label: 'Scale',
  question: `Scale ${group.Name}`,
  detail: html`<label>Count<input name="count" type="number" min="0" required autofocus defaultValue=${group.Count} /></label>`,
  run: (fields) => send('POST', paths.job(job.Namespace, job.ID, '/scale'), { Target: { Group: group.Name }, Count: Number(fields.get('count')) }),
  done: `${group.Name} is being scaled`,
});

/** @param {{ job: Api.Job }} props */
function Allocations({ job }) {
  /** @type {Reading<Api.AllocationRow[]>} */
  const reading = useRead(withQuery('/v1/ui/allocations', { namespace: job.Namespace, job: job.ID }));
  const aside = !!reading.value?.length && html`<span class="muted">${count(reading.value.length, 'allocation')}</span>`;
  return html`
    <${Card} title="Allocations" aside=${aside} flush>
      ${loaded(reading, 'its allocations', (rows) => allocationTable(rows, ['Job', 'Reserved'], notice('Nothing is placed')))}
    <//>`;
}

/** @param {{ job: Api.Job }} props */
function Launches({ job }) {
  /** @type {Reading<Api.JobRow[]>} */
  const reading = useRead(withQuery('/v1/jobs', { namespace: job.Namespace, prefix: `${job.ID}/` }));
  return html`
    <${Card} title="Launches" flush>
      ${loaded(reading, 'its launches', (jobs) => jobTable(jobs.filter((each) => each.ParentID === job.ID), null, notice('It has launched nothing')))}
    <//>`;
}

/** @param {{ job: Api.Job }} props */
function Versions({ job }) {
  /** @type {Reading<Api.Versions>} */
  const reading = useRead(withQuery(paths.job(job.Namespace, job.ID, '/versions'), { diffs: 'true' }));
  /** @param {Api.Job} version */
  const revert = ({ Version }) => actionButton({
    label: 'Revert',
    question: `Revert ${job.ID} to version ${Version}?`,
    detail: `It is submitted again, as version ${job.Version + 1}.`,
    run: () => send('POST', paths.job(job.Namespace, job.ID, '/revert'), { JobVersion: Version, EnforcePriorVersion: job.Version }),
    done: `${job.ID} is going back to version ${Version}`,
  });
  return loaded(reading, 'its versions', ({ Versions: all, Diffs }) => all.map((version, position) => html`
    <${Card} key=${version.Version} title="Version ${version.Version}"
      aside=${html`<${Age} time=${version.SubmitTime} />${version.Stable && badge('stable')}${position ? revert(version) : badge('current')}`}>
      ${Diffs?.[position] ? jobDiff(Diffs[position]) : html`<p class="muted">${version.Version ? 'The oldest version that is kept.' : 'The first version.'}</p>`}
    <//>`));
}

/** @param {{ job: Api.Job }} props */
function Definition({ job }) {
  /** @type {Reading<Api.Submission>} */
  const source = useRead(withQuery(paths.job(job.Namespace, job.ID, '/submission'), { version: String(job.Version) }));
  const text = (/** @type {string} */ content) => html`<pre class="source" tabindex="0">${content}</pre>`;
  return source.error?.status === 404
    ? html`<${Card} title="As JSON" aside=${html`<span class="muted">No file was submitted with this version</span>`} flush>${text(JSON.stringify(job, null, 2))}<//>`
    : html`<${Card} title="Job file" flush>${loaded(source, 'its file', ({ Source }) => text(Source))}<//>`;
}

/** @type {(job: Api.Job, past: boolean) => import('../core/html.js').Children} */
function actions(job, past) {
  const path = paths.job(job.Namespace, job.ID);
  const edit = !past && !job.ParentID && html`<a class="button" href=${page('editor', { namespace: job.Namespace, job: job.ID })}>Edit</a>`;
  const stop = actionButton({
    label: 'Stop',
    look: 'danger',
    question: `Stop ${job.ID}?`,
    detail: 'All of its allocations are stopped. It can be started again.',
    run: () => send('DELETE', path),
    done: `${job.ID} is stopping`,
  });
  const start = actionButton({
    label: 'Start',
    look: 'primary',
    question: `Start ${job.ID} again?`,
    run: () => startAgain(job),
    done: `${job.ID} is starting`,
  });
  const purge = actionButton({
    label: 'Purge',
    look: 'danger',
    question: `Purge ${job.ID}?`,
    detail: 'It leaves every list. Its history stays in the journal.',
    run: () => send('DELETE', withQuery(path, { purge: 'true' })),
    done: `${job.ID} is purged`,
  });
  return job.Stop ? [edit, purge, start] : [edit, stop];
}

/**
 * By reverting, so that its file stays with it, unless it was changed while it was stopped.
 * @param {Api.Job} job
 */
async function startAgain(job) {
  /** @type {Api.Versions} */
  const { Versions: all } = await send('GET', paths.job(job.Namespace, job.ID, '/versions'));
  const ran = all.find((version) => !version.Stop);
  if (ran?.Version === job.Version - 1) {
    return send('POST', paths.job(job.Namespace, job.ID, '/revert'), { JobVersion: ran.Version, EnforcePriorVersion: job.Version });
  }
  // A stopped job shows its scaling policies as off.
  const TaskGroups = job.TaskGroups.map((group) => {
    const Enabled = ran?.TaskGroups.find(({ Name }) => Name === group.Name)?.Scaling?.Enabled ?? true;
    return { ...group, Scaling: group.Scaling && { ...group.Scaling, Enabled } };
  });
  return send('POST', paths.job(job.Namespace, job.ID), { Job: { ...job, TaskGroups, Stop: false }, EnforceIndex: true, JobModifyIndex: job.JobModifyIndex });
}
