import { html } from '../core/html.js';

/** @import { Children } from '../core/html.js' */

/** @type {Record<string, string>} */
const SIGNS = { Added: '+', Deleted: '−', Edited: '~' };

/** @type {(type: string, depth: number, text: Children, notes?: string[] | null) => Children} */
const line = (type, depth, text, notes) => html`
  <div class=${type.toLowerCase()} style=${{ '--depth': depth }}>
    <b>${SIGNS[type]}</b><span>${text}${notes?.map((note) => html`<em>${note}</em>`)}</span>
  </div>`;

/** @param {Api.FieldDiff} field */
function change({ Type, Name, Old, New }) {
  const [before, after] = [JSON.stringify(Old), JSON.stringify(New)];
  return Type === 'Edited' ? html`${Name}: <del>${before}</del> → <ins>${after}</ins>` : `${Name}: ${Type === 'Added' ? after : before}`;
}

/** @type {<T extends { Type: string }>(parts: T[] | null | undefined) => T[]} */
const changed = (parts) => (parts ?? []).filter(({ Type }) => Type !== 'None');

/**
 * Of a job, group or task that comes or goes whole, only the outline is shown: every field of it would be listed.
 * @type {(diff: Api.Diff, kind: string, depth: number) => Children}
 */
function block(diff, kind, depth) {
  const detailed = !kind || diff.Type === 'Edited';
  return [
    line(diff.Type, depth, kind ? `${kind} "${diff.ID ?? diff.Name}"` : diff.Name, diff.Annotations),
    detailed && changed(diff.Fields).map((field) => line(field.Type, depth + 1, change(field), field.Annotations)),
    detailed && changed(diff.Objects).map((object) => block(object, '', depth + 1)),
    changed(diff.TaskGroups).map((group) => block(group, 'group', depth + 1)),
    changed(diff.Tasks).map((task) => block(task, 'task', depth + 1)),
  ];
}

/** @param {Api.Diff} diff */
export const jobDiff = (diff) =>
  diff.Type === 'None' ? html`<p class="muted">The job is the same.</p>` : html`<div class="diff">${block(diff, 'job', 0)}</div>`;
