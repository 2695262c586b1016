import { Store, useStore } from './store.js';

/** Everything that decides what a page shows is in its address, so that any view can be shared. */
export const place = new Store(new URL(location.href));

/** Browsers refuse changes of the address that come too fast, as they would while the timeline is dragged. */
const REWRITE_DELAY = 150;

/** @type {ReturnType<typeof setTimeout> | undefined} */
let rewriting;

function rewriteAddress() {
  clearTimeout(rewriting);
  history.replaceState(null, '', place.value);
}

/** @param {string} href */
export function go(href) {
  rewriteAddress();
  history.pushState(null, '', href);
  place.set(new URL(location.href));
}

/**
 * Changes parameters of the present page without adding to the browser's history. An empty value removes one.
 * @param {Record<string, string>} changes
 */
export function setParameters(changes) {
  place.set(new URL(here(changes), location.origin));
  clearTimeout(rewriting);
  rewriting = setTimeout(rewriteAddress, REWRITE_DELAY);
}

/** @param {string} name */
export const useParameter = (name) => useStore(place).searchParams.get(name) ?? '';

/**
 * @param {string} path
 * @param {Record<string, string>} parameters those that are empty are left out
 */
export function withQuery(path, parameters) {
  const query = Object.entries(parameters)
    .filter(([, value]) => value)
    .map(([name, value]) => `${encodeURIComponent(name)}=${encodeURIComponent(value)}`);
  return query.length ? path + (path.includes('?') ? '&' : '?') + query.join('&') : path;
}

/**
 * The present page with other parameters.
 * @param {Record<string, string>} changes
 */
export const here = (changes) =>
  withQuery(place.value.pathname, { ...Object.fromEntries(place.value.searchParams), ...changes });

/**
 * Another page, at the moment that is being shown.
 * @param {string} path
 * @param {Record<string, string>} parameters
 */
export const page = (path, parameters = {}) =>
  withQuery(`/ui/${path}`, { at: place.value.searchParams.get('at') ?? '', ...parameters });

/** Makes links within the UI change the page without loading it again. */
export function followLinks() {
  addEventListener('popstate', () => {
    clearTimeout(rewriting);
    place.set(new URL(location.href));
  });
  addEventListener('click', (event) => {
    const link = event.target instanceof Element ? event.target.closest('a') : null;
    const plain = !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey || event.defaultPrevented);
    if (plain && link?.getAttribute('href')?.startsWith('/ui/')) {
      event.preventDefault();
      go(link.href);
    }
  });
}
