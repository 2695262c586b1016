import { useLayoutEffect, useRef } from 'preact/hooks';
import { html } from '../core/html.js';
import { Store, useStore } from '../core/store.js';

/** @import { Children } from '../core/html.js' */

/** @type {Store<{ label: string, content: Children } | null>} */
const open = new Store(/** @type {{ label: string, content: Children } | null} */ (null));

/** @type {(label: string, content: Children) => void} */
export const openDialog = (label, content) => open.set({ label, content });
export const closeDialog = () => open.set(null);

/** Gives a way to ask later whether the dialog that is open now still is. */
export function watchDialog() {
  const now = open.value;
  return () => open.value === now;
}

/** The browser's own dialog holds the focus, closes on Escape, and gives the focus back. A stray click loses no written text. */
export function DialogHost() {
  const dialog = useStore(open);
  const element = useRef(/** @type {HTMLDialogElement | null} */ (null));
  useLayoutEffect(() => (dialog ? element.current?.showModal() : element.current?.close()), [dialog]);
  return html`
    <dialog ref=${element} aria-label=${dialog?.label} onClose=${() => element.current?.open || closeDialog()}
      onMouseDown=${(/** @type {Event} */ event) => event.target === element.current && !element.current?.querySelector('textarea') && closeDialog()}>
      ${dialog?.content}
    </dialog>`;
}
