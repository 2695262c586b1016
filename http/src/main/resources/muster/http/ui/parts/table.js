import { useId, useMemo, useRef, useState } from 'preact/hooks';
import { classes, html } from '../core/html.js';
import { go, setParameters, useParameter } from '../core/router.js';

/** @import { Children } from '../core/html.js' */

/**
 * @template T
 * @typedef {object} Column
 * @property {string} title
 * @property {string} width a track of a CSS grid
 * @property {(row: T) => Children} cell
 * @property {(row: T) => string | number} [order] makes the column sortable
 */

/**
 * @template T
 * @typedef {object} Props
 * @property {string} label
 * @property {T[]} rows
 * @property {Column<T>[]} columns
 * @property {(row: T) => string} id
 * @property {(row: T) => string} [href] where a row leads
 * @property {string} sort the title of the column to sort by at first, after a minus for the reverse
 * @property {Children} empty
 */

/** As `.row` in parts.css. */
const ROW_HEIGHT = 40;
const SPARE_ROWS = 8;
const COLLATOR = new Intl.Collator('en', { numeric: true });

/**
 * A list of any length, of which only the rows in sight exist in the document.
 * @template T
 * @param {Props<T>} props
 */
export const table = (props) => (props.rows.length ? html`<${Table} ...${props} />` : props.empty);

/**
 * @template T
 * @param {T[]} rows
 * @param {Column<T>['order']} order
 * @param {boolean} reversed
 */
function sorted(rows, order, reversed) {
  if (!order) return rows;
  return rows
    .map((row) => ({ row, key: order(row) }))
    .sort(({ key: a }, { key: b }) => (reversed ? -1 : 1) * (typeof a === 'number' ? a - Number(b) : COLLATOR.compare(a, String(b))))
    .map(({ row }) => row);
}

/**
 * @template T
 * @param {Props<T>} props
 */
function Table({ label, rows: unsorted, columns, id, href, sort: firstSort }) {
  const asked = useParameter('sort');
  const columnFor = (/** @type {string} */ sort) => columns.find(({ title }) => title === sort.replace(/^-/, ''));
  const sort = columnFor(asked) ? asked : firstSort;
  const rows = useMemo(() => sorted(unsorted, columnFor(sort)?.order, sort.startsWith('-')), [unsorted, sort]);
  const [topRow, setTopRow] = useState(0);
  // Kept by identity, so that a row which arrives does not move the cursor to another.
  const [cursorId, setCursorId] = useState('');
  const cursor = useMemo(() => (cursorId ? rows.findIndex((row) => id(row) === cursorId) : -1), [rows, cursorId]);
  const scroller = useRef(/** @type {HTMLElement | null} */ (null));
  const cursorElement = useId();

  /** @param {number} wanted */
  function moveTo(wanted) {
    const position = Math.max(0, Math.min(rows.length - 1, wanted));
    setCursorId(id(rows[position]));
    const box = scroller.current;
    // The header covers one row.
    if (box) box.scrollTop = Math.min(position * ROW_HEIGHT, Math.max(box.scrollTop, (position + 2) * ROW_HEIGHT - box.clientHeight));
  }

  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    if (event.target !== scroller.current || event.ctrlKey || event.metaKey || event.altKey) return;
    const step = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1, PageDown: 10, PageUp: -10, End: Infinity, Home: -Infinity }[event.key];
    if (step) moveTo(cursor + step);
    else if (event.key === 'Enter' && href && cursor >= 0) go(href(rows[cursor]));
    else return;
    event.preventDefault();
  }

  /** @type {(event: MouseEvent, row: T) => void} */
  function onClick(event, row) {
    const onControl = event.target instanceof Element && event.target.closest('a, button');
    if (href && !onControl && getSelection()?.isCollapsed) go(href(row));
  }

  const inSight = Math.ceil(innerHeight / ROW_HEIGHT);
  const first = Math.max(0, Math.min(topRow, rows.length - inSight) - SPARE_ROWS);
  const heading = (/** @type {Column<T>} */ { title, order }) => html`
    <div role="columnheader" aria-sort=${{ [title]: 'ascending', [`-${title}`]: 'descending' }[sort]}>
      ${order ? html`<button onClick=${() => setParameters({ sort: sort === title ? `-${title}` : title })}>${title}</button>` : title}
    </div>`;

  return html`
    <div class="table" role="grid" tabindex="0" ref=${scroller} aria-label=${label} aria-rowcount=${rows.length + 1}
      aria-activedescendant=${cursor >= 0 ? cursorElement : undefined}
      style=${{ '--columns': columns.map(({ width }) => width).join(' ') }}
      onScroll=${() => setTopRow(Math.floor((scroller.current?.scrollTop ?? 0) / ROW_HEIGHT))}
      onFocus=${() => cursor < 0 && scroller.current?.matches(':focus-visible') && moveTo(topRow)} onKeyDown=${onKeyDown}>
      <div class="row head" role="row" aria-rowindex="1">${columns.map(heading)}</div>
      <div role="rowgroup" style=${{ height: `${rows.length * ROW_HEIGHT}px`, paddingTop: `${first * ROW_HEIGHT}px` }}>
        ${rows.slice(first, first + inSight + 2 * SPARE_ROWS).map((row, offset) => html`
          <div key=${id(row)} id=${first + offset === cursor ? cursorElement : undefined} role="row" aria-rowindex=${first + offset + 2}
            class=${classes('row', href && 'leads', first + offset === cursor && 'cursor')}
            onClick=${(/** @type {MouseEvent} */ event) => onClick(event, row)}>
            ${columns.map(({ cell }) => html`<div role="gridcell">${cell(row)}</div>`)}
          </div>`)}
      </div>
    </div>`;
}

/**
 * A link in a row. The arrow keys reach it, so Tab passes over it.
 * @type {(href: string, text: Children, look?: string) => Children}
 */
export const cellLink = (href, text, look = '') => html`<a tabindex="-1" class=${look} href=${href}>${text}</a>`;
