import { html } from '../core/html.js';
import { setParameters } from '../core/router.js';
import { closeDialog, openDialog } from '../parts/dialog.js';

/** @param {SubmitEvent} event */
function submit(event) {
  event.preventDefault();
  const fields = new FormData(/** @type {HTMLFormElement} */ (event.currentTarget));
  setParameters({ at: String(fields.get('index')) || new Date(String(fields.get('time'))).toISOString() });
  closeDialog();
}

/**
 * For a moment that is known too exactly to drag to.
 * @param {number} shown the time to start from
 */
export function askForMoment(shown) {
  const local = new Date(shown - new Date(shown).getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
  openDialog('Go to a moment', html`
    <form class="form" onSubmit=${submit}>
      <h2>Go to a moment</h2>
      <label>Your local time<input name="time" type="datetime-local" step="1" required defaultValue=${local} /></label>
      <label>Or an index of the journal<input name="index" inputmode="numeric" pattern="[0-9]*" /></label>
      <div class="actions">
        <button type="button" onClick=${closeDialog}>Cancel</button>
        <button class="primary">Go</button>
      </div>
    </form>`);
}
