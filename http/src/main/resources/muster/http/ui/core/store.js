import { useLayoutEffect, useState } from 'preact/hooks';

/**
 * A value that lives outside the pages, and tells who follows it of each change.
 * @template T
 */
export class Store {
  /** @type {Set<() => void>} */
  #listeners = new Set();

  /** @param {T} initial */
  constructor(initial) {
    this.value = initial;
  }

  /** @param {T} value */
  set(value) {
    if (value !== this.value) {
      this.value = value;
      [...this.#listeners].forEach((listener) => listener());
    }
  }

  /** @param {() => void} listener */
  follow(listener) {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }
}

/**
 * @template T
 * @param {Store<T>} store
 */
export function useStore(store) {
  const [, rerender] = useState({});
  const shown = store.value;
  useLayoutEffect(() => {
    if (store.value !== shown) rerender({});
    return store.follow(() => rerender({}));
  }, [store]);
  return shown;
}

/**
 * A text that the browser keeps and its tabs share. Where storage is forbidden, it lasts as long as the page.
 * @param {string} key
 */
export function remembered(key) {
  const store = new Store('');
  try {
    store.set(localStorage.getItem(key) ?? '');
  } catch {
    return store;
  }
  store.follow(() => (store.value ? localStorage.setItem(key, store.value) : localStorage.removeItem(key)));
  addEventListener('storage', () => store.set(localStorage.getItem(key) ?? ''));
  return store;
}

/** A tab that nobody sees asks for nothing, which leaves its connections to the others. */
export const visible = new Store(!document.hidden);
document.addEventListener('visibilitychange', () => visible.set(!document.hidden));
