import { useEffect } from 'preact/hooks';
import { html } from '../core/html.js';
import { go, page, setParameters } from '../core/router.js';
import { closeDialog, openDialog } from '../parts/dialog.js';
import { openPalette } from './palette.js';
import { SECTIONS } from './sections.js';

const CHORD_PATIENCE = 1_500;

const HELP = [
  ['Ctrl K', 'Jump to a job, node or allocation'],
  ['/', 'Filter the list'],
  ['↑ ↓ Enter', 'Move in a list, and open a row'],
  ['t', 'Take the timeline, then ← →'],
  ['[ ]', 'One entry earlier or later'],
  ['n', 'Back to now'],
  ...SECTIONS.map(({ key, title }) => [`g ${key}`, title]),
];

export const showShortcuts = () =>
  openDialog('Shortcuts', html`
    <div class="form">
      <h2>Shortcuts</h2>
      <dl class="shortcuts">
        ${HELP.map(([keys, effect]) => html`<dt>${keys.split(' ').map((key) => html`<kbd>${key}</kbd>`)}</dt><dd>${effect}</dd>`)}
      </dl>
      <div class="actions"><button onClick=${closeDialog}>Close</button></div>
    </div>`);

/** @param {string} selector */
const find = (selector) => /** @type {HTMLElement | null} */ (document.querySelector(selector));

/** @type {Record<string, (() => void) | undefined>} */
const KEYS = {
  '?': showShortcuts,
  '/': () => {
    const filter = find('main input[type=search]');
    if (filter) filter.focus();
    else openPalette();
  },
  t: () => find('.timeline [role=slider]')?.focus(),
  '[': () => find('.timeline .earlier')?.click(),
  ']': () => find('.timeline .later')?.click(),
  n: () => setParameters({ at: '' }),
};

export function useShortcuts() {
  useEffect(() => {
    let chordUntil = 0;
    /** @param {KeyboardEvent} event */
    function onKeyDown(event) {
      if (event.key === 'k' && (event.ctrlKey || event.metaKey) && !find('dialog[open]')) {
        event.preventDefault();
        return openPalette();
      }
      const typing = event.target instanceof Element && event.target.closest('input, textarea, select, dialog');
      if (typing || event.metaKey || ((event.ctrlKey || event.altKey) && !event.getModifierState('AltGraph'))) return;
      const section = event.timeStamp < chordUntil && SECTIONS.find(({ key }) => key === event.key);
      chordUntil = event.key === 'g' ? event.timeStamp + CHORD_PATIENCE : 0;
      const effect = section ? () => go(page(section.path)) : KEYS[event.key];
      if (!effect) return;
      event.preventDefault();
      event.stopPropagation();
      effect();
    }
    // Captured, so that the second key of a chord does not also move a list's cursor.
    addEventListener('keydown', onKeyDown, true);
    return () => removeEventListener('keydown', onKeyDown, true);
  }, []);
}
