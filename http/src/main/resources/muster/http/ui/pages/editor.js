import { useEffect, useState } from 'preact/hooks';
import { html, valueOf } from '../core/html.js';
import { links } from '../core/links.js';
import { go, page, useParameter, withQuery } from '../core/router.js';
import { useStore } from '../core/store.js';
import { ApiError, secret, send } from '../data/api.js';
import { paths } from '../data/paths.js';
import { useFetched, useMoment } from '../data/reads.js';
import { announce, complaint, useAttempt } from '../parts/action.js';
import { CodeEditor } from '../parts/code-editor.js';
import { Card, loaded, notice, Page } from '../parts/page.js';
import { planView } from './plan.js';

/** @typedef {{ source: string, variables: string, flags: Record<string, string>, namespace: string }} Draft */

const EXAMPLE = `# Plan shows what this would do, and changes nothing.
job "hello" {
  group "greeters" {
    count = 2

    task "greet" {
      driver = "raw_exec"

      config {
        command = "/bin/sh"
        args    = ["-c", "while :; do date; sleep 2; done"]
      }

      resources {
        cpu    = 20
        memory = 16
      }
    }
  }
}
`;

/**
 * The drafts that have not been run, by job, so that a look at another page loses none.
 * @type {Map<string, Draft>}
 */
const unsaved = new Map();
addEventListener('beforeunload', (event) => unsaved.size > 0 && event.preventDefault());

/** @param {string} source */
const isJson = (source) => source.trimStart().startsWith('{');

/** @type {(namespace: string, id: string) => Promise<Draft>} */
async function draftOf(namespace, id) {
  if (!id) return { source: EXAMPLE, variables: '', flags: {}, namespace };
  /** @type {Api.Job} */
  const job = await send('GET', paths.job(namespace, id));
  try {
    /** @type {Api.Submission} */
    const file = await send('GET', withQuery(paths.job(namespace, id, '/submission'), { version: String(job.Version) }));
    return { source: file.Source, variables: file.Variables, flags: file.VariableFlags ?? {}, namespace };
  } catch (failure) {
    if (ApiError.of(failure).status !== 404) throw failure;
    return { source: JSON.stringify({ ...job, Stop: false }, null, 2), variables: '', flags: {}, namespace };
  }
}

/** @param {Draft} draft */
async function planFor(draft) {
  const { source, variables, flags, namespace } = draft;
  const read = isJson(source) ? JSON.parse(source) : await send('POST', withQuery('/v1/jobs/parse', { namespace }), { JobHCL: source, Variables: variables, VariableFlags: flags });
  const given = read.Job ?? read;
  if (!given.ID) throw new Error('The job has no ID.');
  /** @type {Api.Job} */
  const job = { ...given, Namespace: given.Namespace || namespace };
  /** @type {Api.Plan} */
  const plan = await send('POST', paths.job(job.Namespace, job.ID, '/plan'), { Job: job, Diff: true });
  return { draft, job, plan };
}

/**
 * Refused if the job has changed since the plan, so that what runs is what was shown.
 * @param {Awaited<ReturnType<typeof planFor>>} planned
 * @param {string} subject
 */
async function run({ draft, job, plan }, subject) {
  await send('POST', withQuery('/v1/jobs', { namespace: job.Namespace }), {
    Job: job,
    EnforceIndex: true,
    JobModifyIndex: plan.JobModifyIndex,
    Submission: { Source: draft.source, Format: isJson(draft.source) ? 'json' : 'hcl2', Variables: draft.variables, VariableFlags: draft.flags },
  }).catch((failure) => {
    throw ApiError.of(failure).status === 409 ? new Error(`The job has changed since this plan. Plan again.\n${failure.message}`) : failure;
  });
  unsaved.delete(subject);
  announce(`${job.ID} is submitted`);
  go(links.job(job.Namespace, job.ID));
}

export function EditorPage() {
  const [id, namespace] = [useParameter('job'), useParameter('namespace') || 'default'];
  const subject = `${namespace}/${id}`;
  const token = useStore(secret);
  const [stored, setStored] = useState(/** @type {import('../data/reads.js').Reading<Draft> & { subject?: string }} */ ({}));
  useEffect(() => {
    draftOf(namespace, id).then((value) => setStored({ subject, value }), (failure) => setStored({ subject, error: ApiError.of(failure) }));
  }, [subject, token]);

  const parent = id ? html`<a href=${links.job(namespace, id)}>${id}</a>` : html`<a href=${page('jobs')}>Jobs</a>`;
  return html`
    <${Page} title=${id ? `Edit ${id}` : 'Run a job'} parent=${parent}>
      ${loaded(stored.subject === subject ? stored : {}, 'this job', (first) => html`<${Editor} key=${subject} subject=${subject} first=${first} />`)}
    <//>`;
}

/** @param {{ subject: string, first: Draft }} props */
function Editor({ subject, first }) {
  const [draft, setDraft] = useState(unsaved.get(subject) ?? first);
  const [planned, setPlanned] = useState(/** @type {Awaited<ReturnType<typeof planFor>> | null} */ (null));
  const { busy, problem, attempt } = useAttempt();
  const past = !!useMoment();
  /** @type {import('../data/reads.js').Reading<{ Name: string }[]>} */
  const { value: namespaces = [] } = useFetched('/v1/namespaces');
  const current = planned?.draft === draft ? planned : null;

  /** @param {Partial<Draft> | null} changes null to go back to the text as it came */
  function edit(changes) {
    if (changes) unsaved.set(subject, { ...draft, ...changes });
    else unsaved.delete(subject);
    setDraft(unsaved.get(subject) ?? first);
  }
  const plan = () => attempt(async () => (setPlanned(null), setPlanned(await planFor(draft))));

  const fileActions = html`
    ${unsaved.has(subject) && html`<button class="link" onClick=${() => edit(null)}>Discard changes</button>`}
    ${namespaces.length > 1 && html`
      <select aria-label="Namespace, unless the file names one" value=${draft.namespace} onChange=${(/** @type {Event} */ event) => edit({ namespace: valueOf(event) })}>
        ${namespaces.map(({ Name }) => html`<option value=${Name}>${Name}</option>`)}
      </select>`}`;
  const planActions = html`
    <button class=${current ? '' : 'primary'} disabled=${busy || past} onClick=${plan}>Plan</button>
    <button class=${current ? 'primary' : ''} disabled=${busy || past || !current} title=${current ? undefined : 'Plan first'}
      onClick=${() => current && attempt(() => run(current, subject))}>Run</button>`;
  const flagFields = Object.entries(draft.flags).map(([name, value]) => html`
    <label>-var ${name}<input value=${value} onInput=${(/** @type {Event} */ event) => edit({ flags: { ...draft.flags, [name]: valueOf(event) } })} /></label>`);
  const elsewhere = current && !subject.endsWith('/') && subject !== `${current.job.Namespace}/${current.job.ID}`;
  return html`
    <div class="halves editor" onKeyDown=${(/** @type {KeyboardEvent} */ event) => event.key === 'Enter' && (event.ctrlKey || event.metaKey) && !past && plan()}>
      <div class="stack">
        <${Card} title="HCL or JSON" aside=${fileActions} flush>
          <${CodeEditor} label="Job file" text=${draft.source} onChange=${(/** @type {string} */ source) => edit({ source })} />
        <//>
        <details class="card" open=${!!first.variables || flagFields.length > 0}>
          <summary>Variables</summary>
          <${CodeEditor} label="Values of variables" text=${draft.variables} onChange=${(/** @type {string} */ variables) => edit({ variables })} />
          ${flagFields.length > 0 && html`<div class="form">${flagFields}</div>`}
        </details>
      </div>
      <${Card} title="What would change" aside=${planActions}>
        ${complaint(problem)}
        ${elsewhere && complaint(`This would run ${current.job.ID} in namespace ${current.job.Namespace}, which is not the job that you opened.`)}
        ${current ? planView(current.plan) : !problem && notice(planned ? 'The file has changed since the plan' : 'Nothing is planned yet', html`Press <kbd>Ctrl</kbd> <kbd>Enter</kbd> to plan.`, 'jobs')}
      <//>
    </div>`;
}
