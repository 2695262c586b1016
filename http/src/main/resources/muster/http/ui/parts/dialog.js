import { useLayoutEffect, useRef } from 'preact/hooks';
import { html } from '../core/html.js';
import { Store, useStore } from '../core/store.js';

/** @import { Children } from '../core/html.js' */

/** @type {Store<{ label: string, content: Children } | null>} */
const open = new Store(/** @type {{ label: string, content: Children } | null} */ (null));

/** @type {(label: string, content: Children) => void} */
export const openDialog = (label, content) => open.set({ label, content });
export const closeDialog = () => open.set(null);

/** The browser's own dialog holds the focus, closes on Escape, and gives the focus back. */
export function DialogHost() {
  const dialog = useStore(open);
  const element = useRef(/** @type {HTMLDialogElement | null} */ (null));
  useLayoutEffect(() => (dialog ? element.current?.showModal() : element.current?.close()), [dialog]);
  return html`
    <dialog ref=${element} aria-label=${dialog?.label} onClose=${() => element.current?.open || closeDialog()}
      onMouseDown=${(/** @type {Event} */ event) => event.target === element.current && closeDialog()}>
      ${dialog?.content}
    </dialog>`;
}
