import { useState } from 'preact/hooks';
import { html } from '../core/html.js';
import { Store, useStore } from '../core/store.js';
import { useMoment } from '../data/reads.js';
import { closeDialog, openDialog, watchDialog } from './dialog.js';

/** @import { Children } from '../core/html.js' */

const TOAST_LIFE = 5_000;
const toast = new Store({ text: '', failed: false });

/** @type {(text: string, failed?: boolean) => void} */
export function announce(text, failed = false) {
  const mine = { text, failed };
  toast.set(mine);
  setTimeout(() => toast.value === mine && toast.set({ text: '', failed }), failed ? 3 * TOAST_LIFE : TOAST_LIFE);
}

export function Toast() {
  const { text, failed } = useStore(toast);
  return html`<div class="toasts" role="status">${text && html`<div class="toast ${failed ? 'bad' : 'good'}">${text}</div>`}</div>`;
}

/** Runs one piece of work at a time, and keeps why the last one failed. */
export function useAttempt() {
  const [state, setState] = useState({ busy: false, problem: '' });
  /** @param {() => Promise<unknown>} work */
  async function attempt(work) {
    if (state.busy) return;
    setState({ busy: true, problem: '' });
    try {
      await work();
      setState({ busy: false, problem: '' });
    } catch (failure) {
      setState({ busy: false, problem: failure instanceof Error ? failure.message : String(failure) });
    }
  }
  return { ...state, attempt };
}

/** @param {string} problem */
export const complaint = (problem) => problem && html`<div class="complaint" role="alert">${problem}</div>`;

/**
 * A change that someone can ask for.
 * @typedef {object} Action
 * @property {string} label
 * @property {string} question
 * @property {Children} [detail] may hold fields, whose values `run` is given
 * @property {(fields: FormData) => Promise<unknown>} run
 * @property {string} done
 * @property {'primary' | 'danger'} [look]
 * @property {string} [unavailable] why it cannot be done now
 */

/**
 * A button that asks before it acts. The past cannot be changed, so there it is off.
 * @param {Action} action
 */
export const actionButton = (action) => html`<${ActionButton} key=${action.label} ...${action} />`;

/** @param {Action} action */
function ActionButton(action) {
  const unavailable = useMoment() ? 'Go back to the present to change something' : action.unavailable;
  return html`
    <button class=${action.look} disabled=${!!unavailable} title=${unavailable}
      onClick=${() => openDialog(action.question, html`<${Confirmation} ...${action} />`)}>${action.label}</button>`;
}

/** @param {Action} action */
function Confirmation({ label, question, detail, run, done, look }) {
  const { busy, problem, attempt } = useAttempt();
  /** @param {SubmitEvent} event */
  function submit(event) {
    event.preventDefault();
    const fields = new FormData(/** @type {HTMLFormElement} */ (event.currentTarget));
    const stillOpen = watchDialog();
    attempt(async () => {
      await run(fields).catch((failure) => {
        if (!stillOpen()) announce(failure instanceof Error ? failure.message : String(failure), true);
        throw failure;
      });
      if (stillOpen()) closeDialog();
      announce(done);
    });
  }
  return html`
    <form class="form" onSubmit=${submit}>
      <h2>${question}</h2>
      ${typeof detail === 'string' ? html`<p>${detail}</p>` : detail}
      ${complaint(problem)}
      <div class="actions">
        <button type="button" onClick=${closeDialog}>Cancel</button>
        <button class=${look === 'danger' ? 'danger solid' : 'primary'} disabled=${busy}>${label}</button>
      </div>
    </form>`;
}
