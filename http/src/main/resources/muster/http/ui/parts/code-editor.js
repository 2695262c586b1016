import { useMemo } from 'preact/hooks';
import { html, valueOf } from '../core/html.js';

/** Comments, strings, numbers and constants, and the names of blocks. */
const TOKENS = /(#.*|\/\/.*)|("(?:\\.|[^"\\\n])*")|\b(\d+(?:\.\d+)?|true|false|null)\b|\b([a-z_]+)(?= +["{])/g;
const KINDS = ['comment', 'string', 'constant', 'block'];

/** Colouring is redone at each key, which a longer text would make slow. */
const LONGEST_COLOURED = 50_000;

/** @param {string} text */
function coloured(text) {
  if (text.length > LONGEST_COLOURED) return text;
  const parts = [];
  let end = 0;
  for (const match of text.matchAll(TOKENS)) {
    const kind = KINDS[match.slice(1).findIndex((group) => group !== undefined)];
    parts.push(text.slice(end, match.index), html`<span class=${kind}>${match[0]}</span>`);
    end = match.index + match[0].length;
  }
  return [...parts, text.slice(end)];
}

/**
 * A new line starts under the one before. Tab is left to move the focus.
 * @param {KeyboardEvent} event
 */
function keepIndent(event) {
  if (event.key !== 'Enter' || event.ctrlKey || event.metaKey || event.isComposing) return;
  const field = /** @type {HTMLTextAreaElement} */ (event.currentTarget);
  const line = field.value.slice(0, field.selectionStart).split('\n').pop() ?? '';
  const indent = (line.match(/^\s*/)?.[0] ?? '') + (/[{[]$/.test(line) ? '  ' : '');
  // Unlike a change of the value, this can be undone.
  if (document.execCommand('insertText', false, `\n${indent}`)) event.preventDefault();
}

/**
 * An ordinary text area, which is transparent and lies over a coloured copy of its text.
 * @param {{ label: string, text: string, onChange: (text: string) => void }} props
 */
export function CodeEditor({ label, text, onChange }) {
  const copy = useMemo(() => coloured(text), [text]);
  const numbers = text.split('\n').map((_, position) => position + 1).join('\n');
  return html`
    <div class="code-editor">
      <pre class="numbers" aria-hidden="true">${numbers}</pre>
      <div>
        <pre aria-hidden="true">${copy}${'\n'}</pre>
        <textarea aria-label=${label} value=${text} wrap="off" spellcheck=${false} autocapitalize="off" onKeyDown=${keepIndent}
          onInput=${(/** @type {Event} */ event) => onChange(valueOf(event))} />
      </div>
    </div>`;
}
