import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { html } from '../core/html.js';
import { useParameter, withQuery } from '../core/router.js';
import { useStore, visible } from '../core/store.js';
import { ApiError, pause, pieces, request } from '../data/api.js';
import { Card, Failure, notice, Switch } from '../parts/page.js';

/** How much of a log's end is asked for, and kept. */
const TAIL = 100_000;
const RETRY = 2_000;

/** However fast a task writes, the page is drawn only so often. */
const REDRAW = 100;
const TERMINAL_CODES = /\u001b\[[0-9;?]*[A-Za-z]/g;

/** @typedef {{ text: string, error?: ApiError }} Tail */

/**
 * @param {string} path
 * @param {AbortSignal} signal
 * @param {(tail: Tail) => void} show
 */
async function followLog(path, signal, show) {
  let text = '';
  let due = false;
  const draw = () => {
    due = false;
    if (!signal.aborted) show({ text: text.replace(TERMINAL_CODES, '') });
  };
  while (!signal.aborted) {
    try {
      const response = await request(path, { signal });
      draw();
      // Each attempt begins with the whole tail, which takes the place of what was shown.
      let received = '';
      for await (const piece of pieces(response)) {
        text = received = (received + piece).slice(-TAIL);
        if (!due) setTimeout(draw, REDRAW);
        due = true;
      }
    } catch (failure) {
      if (!signal.aborted) show({ text: text.replace(TERMINAL_CODES, ''), error: ApiError.of(failure) });
    }
    await pause(RETRY, signal);
  }
}

/** @param {{ id: string, tasks: string[] }} props */
export function Logs({ id, tasks }) {
  const asked = useParameter('task');
  const task = tasks.includes(asked) ? asked : tasks[0];
  const type = useParameter('stream') === 'stderr' ? 'stderr' : 'stdout';
  const path = withQuery(`/v1/client/fs/logs/${encodeURIComponent(id)}`, { task, type, follow: 'true', plain: 'true', origin: 'end', offset: String(TAIL) });
  const aside = html`
    ${tasks.length > 1 && html`<${Switch} name="task" options=${tasks.map((name) => [name, name])} />`}
    <${Switch} name="stream" options=${[['stdout', 'stdout'], ['stderr', 'stderr']]} />`;
  return html`<${Card} title="Logs" aside=${aside} flush><${LogView} key=${path} path=${path} /><//>`;
}

/** @param {{ path: string }} props */
function LogView({ path }) {
  const [{ text, error }, setTail] = useState(/** @type {Tail} */ ({ text: '' }));
  // Whoever has scrolled up is reading, so the text is held still until they come back down.
  const [held, setHeld] = useState(/** @type {string | null} */ (null));
  const seen = useStore(visible);
  const view = useRef(/** @type {HTMLElement | null} */ (null));

  useEffect(() => {
    const leaving = new AbortController();
    if (seen) followLog(path, leaving.signal, setTail);
    return () => leaving.abort();
  }, [seen]);
  useLayoutEffect(() => void (held === null && view.current?.scrollTo(0, view.current.scrollHeight)), [text, held]);

  function onScroll() {
    const box = view.current;
    if (box) setHeld(box.scrollHeight - box.scrollTop - box.clientHeight < 8 ? null : (held ?? text));
  }

  if (error && !text) return error.status === 404 ? notice('There are no logs', error.message) : html`<${Failure} error=${error} what="the logs" />`;
  return html`
    <div class="logs">
      <pre ref=${view} tabindex="0" aria-label="Log text" onScroll=${onScroll}>${(held ?? text) || html`<i>Nothing has been written yet.</i>`}</pre>
      ${held !== null && html`<button onClick=${() => setHeld(null)}>Follow</button>`}
      ${error && html`<div class="complaint" role="alert">The log has stopped: ${error.message} Trying again…</div>`}
    </div>`;
}
