import { count, dayAndClock, matcher, millis, number } from '../core/format.js';
import { html } from '../core/html.js';
import { go, here, page, useParameter, withQuery } from '../core/router.js';
import { request } from '../data/api.js';
import { paths } from '../data/paths.js';
import { useFetched, useMoment, useRead } from '../data/reads.js';
import { actionButton } from '../parts/action.js';
import { Actor } from '../parts/actor.js';
import { icon } from '../parts/icon.js';
import { Card, Filter, loaded, notice, Page } from '../parts/page.js';
import { badge } from '../parts/status.js';
import { cellLink, table } from '../parts/table.js';

/** @import { Reading } from '../data/reads.js' */

const LONGEST_PREVIEW = 200;

/** @param {string | null} base64 */
function decode(base64) {
  const bytes = Uint8Array.from(atob(base64 ?? ''), (character) => character.charCodeAt(0));
  try {
    return { size: bytes.length, text: new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes) };
  } catch {
    return { size: bytes.length, text: null };
  }
}

/** @param {string} key */
const folderOf = (key) => key.slice(0, key.lastIndexOf('/') + 1);

/** @param {string} key a folder if it ends in a slash */
const linkTo = (key) => page('kv', { key });

/**
 * A check-and-set, so that nobody's change is overwritten unseen.
 * @type {(method: string, key: string, parameters: Record<string, string>, body?: string) => Promise<void>}
 */
async function change(method, key, parameters, body) {
  const applied = await (await request(withQuery(paths.key(key), parameters), { method, body })).json();
  if (!applied) throw new Error(parameters.cas === '0' ? 'This key exists already.' : 'Someone has changed this key meanwhile. Cancel, and look at it again.');
}

/** @param {string} text */
const valueField = (text) => html`<label>Value<textarea name="value" rows="8" spellcheck=${false} defaultValue=${text} /></label>`;

export function KvPage() {
  const key = useParameter('key');
  const folder = folderOf(key);
  /** @type {Reading<string[]>} */
  const listed = useRead(`${paths.key(folder)}?keys&separator=/`);
  // Consul's answer for a folder with nothing in it is a 404.
  /** @type {Reading<string[]>} */
  const names = listed.error?.status === 404 ? { value: [] } : listed;
  const filter = useParameter('q');

  const create = actionButton({
    label: 'New key',
    look: 'primary',
    question: 'Create a key',
    detail: html`<label>Key<input name="key" required autofocus defaultValue=${folder} /></label>${valueField('')}`,
    run: async (fields) => {
      const name = String(fields.get('key')).replace(/^\/+/, '');
      await change('PUT', name, { cas: '0' }, String(fields.get('value')));
      go(linkTo(name));
    },
    done: 'The key is created',
  });
  const trail = folder.split('/').slice(0, -1).map((part, position, parts) => html`
    <a href=${linkTo(`${parts.slice(0, position + 1).join('/')}/`)}>${part}</a><span>/</span>`);
  return html`
    <${Page} title="Key/value" actions=${html`<${Filter} label="Filter this folder" />${create}`}>
      <div class="kv">
        <section class="card" aria-label="Keys">
          <header><nav class="trail" aria-label="Folder"><a href=${linkTo('')}>All keys</a><span>/</span>${trail}</nav></header>
          ${loaded(names, 'the keys', (all) => table({
            label: 'Keys',
            rows: all.filter((name) => name !== folder && matcher(filter)(name.slice(folder.length))),
            id: (name) => name,
            href: linkTo,
            sort: 'Name',
            empty: notice(filter ? 'No key matches' : 'There are no keys here'),
            columns: [{
              title: 'Name',
              width: '1fr',
              order: (name) => `${name.endsWith('/') ? 'a' : 'b'}${name}`,
              cell: (name) => cellLink(linkTo(name), [icon(name.endsWith('/') ? 'folder' : 'key'), name.slice(folder.length)], name === key ? 'entry chosen' : 'entry'),
            }],
          }))}
        </section>
        ${key === folder && !names.value?.includes(folder) ? html`<div class="card">${notice('Choose a key', 'Its value and its earlier values show here.', 'key')}</div>` : html`<${KeyView} key=${key} name=${key} />`}
      </div>
    <//>`;
}

/** @param {{ name: string }} props */
function KeyView({ name }) {
  /** @type {Reading<Api.Key[]>} */
  const reading = useRead(paths.key(name));
  const entry = reading.value?.[0];
  /** @type {Reading<Api.KeyChange[]>} */
  const history = useFetched(`/v1/audit/key/${encodeURIComponent(name)}?stale=true&per_page=20`, { at: useMoment(), whenever: entry?.ModifyIndex });
  return html`
    <div class="stack">
      <${Card} title=${name} aside=${entry && actions(entry)} flush>
        ${loaded(reading, 'this key', ([{ Value, ModifyIndex, Flags }]) => {
          const { size, text } = decode(Value);
          const notes = [count(size, 'byte'), text === null && 'not text, so shown in Base64', Flags && `flags ${Flags}`, `changed at entry ${number(ModifyIndex)}`];
          return html`<pre class="source" tabindex="0">${text ?? Value}</pre><footer class="muted">${notes.filter(Boolean).join(' · ')}</footer>`;
        })}
      <//>
      <${Card} title="History" flush>
        ${loaded(history, 'its history', (changes) => changes.length ? html`<ul class="events changes">${changes.map(earlier)}</ul>` : notice('The journal holds no change of it'))}
      <//>
    </div>`;
}

/** @param {Api.KeyChange} change */
function earlier({ Index, Time, Actor: actor, Deleted, Value }) {
  const { size, text } = decode(Value);
  return html`<li key=${Index}>
    <a href=${here({ at: String(Index) })}>${dayAndClock(millis(Time))}</a>
    <${Actor} actor=${actor} />
    ${Deleted ? html`<span>${badge('failed', 'deleted')}</span>` : html`<code>${text?.slice(0, LONGEST_PREVIEW) ?? count(size, 'byte')}</code>`}
  </li>`;
}

/** @param {Api.Key} entry */
function actions({ Key, Value, Flags, Session, ModifyIndex }) {
  const { text } = decode(Value);
  const cas = String(ModifyIndex);
  // A text area would change line ends, and a number of JavaScript's the flags.
  const exact = text !== null && !text.includes('\r') && Number.isSafeInteger(Flags);
  return [
    Session && badge('paused', 'locked'),
    actionButton({
      label: 'Edit',
      question: `Edit ${Key}`,
      detail: valueField(text ?? ''),
      unavailable: exact ? undefined : 'A browser cannot keep this key exactly: use the command line',
      run: (fields) => change('PUT', Key, { cas, flags: String(Flags) }, String(fields.get('value'))),
      done: `${Key} is saved`,
    }),
    actionButton({ label: 'Delete', look: 'danger', question: `Delete ${Key}?`, run: () => change('DELETE', Key, { cas }), done: `${Key} is deleted` }),
  ];
}
