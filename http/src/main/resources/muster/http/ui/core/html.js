import htm from 'htm';
import { h } from 'preact';

/** Markup. Whatever is put into it becomes a text node or a property, never HTML. */
export const html = htm.bind(h);

/** @typedef {import('preact').ComponentChildren} Children */

/**
 * The class names that apply.
 * @param {...(string | false | null | undefined)} names
 */
export const classes = (...names) => names.filter(Boolean).join(' ');

/**
 * What the field that fired the event holds.
 * @param {Event} event
 */
export const valueOf = (event) => /** @type {HTMLInputElement} */ (event.currentTarget).value;
