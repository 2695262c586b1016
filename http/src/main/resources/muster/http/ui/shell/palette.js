import { useState } from 'preact/hooks';
import { matcher, short } from '../core/format.js';
import { html, valueOf } from '../core/html.js';
import { links } from '../core/links.js';
import { go, page } from '../core/router.js';
import { jobLabel } from '../data/meaning.js';
import { paths } from '../data/paths.js';
import { useRead } from '../data/reads.js';
import { closeDialog, openDialog } from '../parts/dialog.js';
import { icon } from '../parts/icon.js';
import { SECTIONS } from './sections.js';

/** @import { Reading } from '../data/reads.js' */
/** @typedef {{ icon: import('../parts/icon.js').IconName, title: string, note: string, href: () => string }} Target */

const MOST_SHOWN = 9;

export const openPalette = () => openDialog('Jump to', html`<${Palette} />`);

/** @returns {Target[]} */
function useTargets() {
  /** @type {Reading<Api.JobRow[]>} */
  const { value: jobs = [] } = useRead(paths.jobs);
  /** @type {Reading<Api.NodeRow[]>} */
  const { value: nodes = [] } = useRead(paths.nodes);
  /** @type {Reading<Api.AllocationRow[]>} */
  const { value: allocations = [] } = useRead(paths.allocations);
  /** @type {(symbol: Target['icon'], title: string, note: string, href: () => string) => Target} */
  const target = (symbol, title, note, href) => ({ icon: symbol, title, note, href });
  return [
    ...SECTIONS.map((section) => target(section.icon, section.title, '', () => page(section.path))),
    ...jobs.map((job) => target('jobs', jobLabel(job.Namespace, job.ID), 'job', () => links.job(job.Namespace, job.ID))),
    ...nodes.map((node) => target('nodes', node.Name, `node ${short(node.ID)}`, () => links.node(node.ID))),
    ...allocations.map(({ ID, Name }) => target('allocations', Name, ID, () => links.allocation(ID))),
  ];
}

function Palette() {
  const [text, setText] = useState('');
  const [cursor, setCursor] = useState(0);
  const matches = matcher(text);
  const found = useTargets().filter(({ title, note }) => matches(`${title} ${note}`)).slice(0, MOST_SHOWN);

  /** @param {Target} target */
  function open(target) {
    closeDialog();
    go(target.href());
  }

  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && found.length) setCursor((cursor + step + found.length) % found.length);
    else if (event.key === 'Enter' && found[cursor]) open(found[cursor]);
    else return;
    event.preventDefault();
  }

  return html`
    <div class="palette">
      <input role="combobox" aria-label="Jump to" aria-expanded="true" aria-controls="targets" aria-activedescendant="target-${cursor}"
        placeholder="A page, a job, a node, or an allocation's name or ID" autofocus value=${text} onKeyDown=${onKeyDown}
        onInput=${(/** @type {Event} */ event) => (setText(valueOf(event)), setCursor(0))} />
      <ul id="targets" role="listbox">
        ${found.map((target, position) => html`
          <li id="target-${position}" role="option" aria-selected=${position === cursor} onClick=${() => open(target)}>
            ${icon(target.icon)}<span>${target.title}</span><small>${target.note}</small>
          </li>`)}
      </ul>
      ${!found.length && html`<p class="muted">Nothing has that name.</p>`}
    </div>`;
}
