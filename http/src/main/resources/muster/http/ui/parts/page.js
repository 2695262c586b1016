import { useEffect } from 'preact/hooks';
import { html, valueOf } from '../core/html.js';
import { here, setParameters, useParameter } from '../core/router.js';
import { secret } from '../data/api.js';
import { useMoment } from '../data/reads.js';
import { askToSignIn } from '../shell/sign-in.js';
import { icon } from './icon.js';

/** @import { Children } from '../core/html.js' */

/** @param {{ title: string, parent?: Children, status?: Children, actions?: Children, children: Children }} props */
export function Page({ title, parent, status, actions, children }) {
  useEffect(() => void (document.title = `${title} · Muster`), [title]);
  return html`
    <header class="page-head">
      <div>
        ${parent && html`<div class="parent">${parent}</div>`}
        <div class="title"><h1>${title}</h1>${status}</div>
      </div>
      <div class="actions">${actions}</div>
    </header>
    ${children}`;
}

/** @param {{ title: string, aside?: Children, flush?: boolean, children: Children }} props */
export const Card = ({ title, aside, flush, children }) => html`
  <section class="card" aria-label=${title}>
    <header><h2>${title}</h2><div class="actions">${aside}</div></header>
    <div class=${flush ? '' : 'padded'}>${children}</div>
  </section>`;

/** @param {[string, Children][]} pairs those without a value are left out */
export const facts = (pairs) => html`<dl class="facts">
  ${pairs.filter(([, value]) => value).map(([name, value]) => html`<div><dt>${name}</dt><dd>${value}</dd></div>`)}
</dl>`;

/** @type {(title: string, detail?: Children, symbol?: import('./icon.js').IconName) => Children} */
export const notice = (title, detail, symbol = 'empty') => html`
  <div class="notice">${icon(symbol)}<strong>${title}</strong>${detail && html`<div>${detail}</div>`}</div>`;

/** @param {{ error: import('../data/api.js').ApiError, what: string }} props */
export function Failure({ error, what }) {
  const at = useMoment();
  const toPresent = at && html`<p><a href=${here({ at: '' })}>Back to the present</a></p>`;
  switch (error.status) {
    case 403:
      return notice(
        secret.value ? `This token may not see ${what}` : `Sign in to see ${what}`,
        html`<button onClick=${askToSignIn}>${secret.value ? 'Use another token' : 'Sign in'}</button>`,
        'lock',
      );
    case 404:
      return notice(at ? `There was no sign of ${what} at that moment` : `There is no sign of ${what}`, toPresent);
    case 410:
      return notice('The journal no longer goes back that far', [error.message, toPresent], 'past');
    default:
      return html`<div role="alert">${notice(`Cannot read ${what}`, [error.message, toPresent], 'warning')}</div>`;
  }
}

/**
 * The value once it has come, and until then the reason why it has not.
 * @template T
 * @param {import('../data/reads.js').Reading<T>} reading
 * @param {string} what such as "the jobs"
 * @param {(value: T) => Children} show
 * @returns {Children}
 */
export function loaded(reading, what, show) {
  if (reading.error) return html`<${Failure} error=${reading.error} what=${what} />`;
  if (reading.value !== undefined) return show(reading.value);
  return html`<div class="loading" role="status" aria-label="Loading ${what}"><i /><i /><i /></div>`;
}

/**
 * Links that set one parameter of the page. The first is chosen when it has no value.
 * @param {{ name: string, options: [string, Children][], look?: 'tabs' | 'choice' }} props
 */
export function Switch({ name, options, look = 'choice' }) {
  const chosen = useParameter(name) || options[0][0];
  return html`<nav class=${look} aria-label=${name}>
    ${options.map(([value, label], position) => html`
      <a href=${here({ [name]: position ? value : '' })} aria-current=${value === chosen}>${label}</a>`)}
  </nav>`;
}

/**
 * The field that `/` leads to. Its text is the page's parameter `q`.
 * @param {{ label: string }} props
 */
export function Filter({ label }) {
  /** @param {KeyboardEvent} event */
  const enterTable = (event) => {
    if (event.key !== 'ArrowDown' && event.key !== 'Enter') return;
    event.preventDefault();
    /** @type {HTMLElement | null} */ (document.querySelector('main [role=grid]'))?.focus();
  };
  return html`<label class="filter">
    ${icon('search')}
    <input type="search" aria-label=${label} placeholder=${label} value=${useParameter('q')} onKeyDown=${enterTable}
      onInput=${(/** @type {Event} */ event) => setParameters({ q: valueOf(event) })} />
    <kbd>/</kbd>
  </label>`;
}
