import { useRef, useState } from 'preact/hooks';
import { clock, count, dayAndClock, duration, millis, number } from '../core/format.js';
import { classes, html, valueOf } from '../core/html.js';
import { setParameters } from '../core/router.js';
import { useCluster } from '../data/cluster.js';
import { useFetched, useMoment } from '../data/reads.js';
import { icon } from '../parts/icon.js';
import { askForMoment } from './moment-form.js';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
const SPANS = [...[1, 2, 5, 15, 30].map((n) => n * MINUTE), ...[1, 3, 6, 12].map((n) => n * HOUR), ...[1, 3, 7, 30, 90, 365].map((n) => n * DAY)];

/** As many as `/v1/ui/activity` gives. */
const BARS = 60;

/** Letting go this near to the right end means the present. */
const PRESENT_SHARE = 0.995;

/** @param {number} length */
const spanFor = (length) => SPANS.find((span) => span >= length) ?? SPANS[SPANS.length - 1];

/** @param {number | string} at */
const travel = (at) => setParameters({ at: String(at) });

/** The strip under every page. Dragging it sets `?at=`, by which every read goes. */
export function Timeline() {
  const at = useMoment();
  const { status, range, present, shown } = useCluster();
  const [chosenSpan, setChosenSpan] = useState(0);
  // The scale stands still under the pointer while it drags.
  const [held, setHeld] = useState(/** @type {{ end: number, span: number } | null} */ (null));
  // A moment that cannot be read does not take away the means to leave it.
  const known = useRef(range.value);
  const ends = (known.current = range.value ?? known.current);
  const oldest = ends ? Math.ceil(millis(ends.Oldest.Time)) + 1 : present;
  const span = held?.span ?? Math.max(chosenSpan || Math.min(DAY, spanFor(present - oldest)), spanFor(present - shown));
  const end = held?.end ?? present;
  const step = span / BARS;
  /** @type {import('../data/reads.js').Reading<Api.Activity>} */
  const activity = useFetched(ends ? `/v1/ui/activity?step=${step / 1000}` : null, { whenever: status.value?.Index });

  const share = (/** @type {number} */ time) => 1 - (end - time) / span;
  const percent = (/** @type {number} */ time) => `${100 * Math.max(0, Math.min(1, share(time)))}%`;
  const travelTo = (/** @type {number} */ time) =>
    travel(share(time) >= PRESENT_SHARE ? '' : new Date(Math.max(oldest, time)).toISOString());

  /** @param {PointerEvent} event */
  function drag(event) {
    const track = /** @type {HTMLElement} */ (event.currentTarget);
    if (event.type === 'pointerdown' && event.button === 0) {
      track.setPointerCapture(event.pointerId);
      setHeld({ end, span });
    }
    if (!track.hasPointerCapture(event.pointerId)) return;
    const box = track.getBoundingClientRect();
    travelTo(end - span * Math.min(1, (box.right - event.clientX) / box.width));
  }

  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    const steps = { ArrowLeft: -1, ArrowRight: 1, PageDown: -10, PageUp: 10, Home: -Infinity, End: Infinity }[event.key];
    if (!steps) return;
    event.preventDefault();
    travelTo(shown + steps * step);
  }

  const index = /^\d+$/.test(at) ? Number(at) : (ends?.At.Index ?? 0);
  const label = span > DAY ? dayAndClock : clock;
  return html`
    <section class="timeline" aria-label="Timeline">
      <button class="moment" title="Go to a date, a time or an index" onClick=${() => askForMoment(shown)}>
        <b>${at ? dayAndClock(shown) : 'Now'}</b>
        <small>${ends ? `entry ${number(index)}` : ''}${at && ` · ${duration(present - shown)} ago`}</small>
      </button>
      <button class="earlier square" aria-label="One entry earlier" disabled=${!ends || index <= ends.Oldest.Index}
        onClick=${() => travel(index - 1)}>${icon('back')}</button>
      <button class="later square" aria-label="One entry later" disabled=${!at}
        onClick=${() => travel(ends && index < ends.Newest.Index ? index + 1 : '')}>${icon('forward')}</button>
      ${ends ? html`
        <div class=${classes('track', held && 'held')} role="slider" tabindex="0" aria-label="Moment shown"
          aria-valuemin=${Math.round(end - span)} aria-valuemax=${Math.round(end)} aria-valuenow=${Math.round(Math.min(end, shown))}
          aria-valuetext=${at ? dayAndClock(shown) : 'now'}
          onPointerDown=${drag} onPointerMove=${drag} onLostPointerCapture=${() => setHeld(null)} onKeyDown=${onKeyDown}>
          <div class="bars">
            <div class="void" style=${{ width: percent(oldest) }} />
            ${bars(activity.value).map(({ start, entries, height }) => html`
              <i key=${start} class=${start > shown ? 'after' : ''} title="${count(entries, 'entry', 'entries')} from ${label(start)}"
                style=${{ left: `${100 * share(start)}%`, height: `${height}%` }} />`)}
          </div>
          <div class="thumb" style=${{ left: percent(shown) }} />
          <div class="ticks">${[1, 0.75, 0.5, 0.25].map((back) => html`<span>${label(end - back * span)}</span>`)}</div>
        </div>`
        : html`<div class="track absent muted">${range.error && (range.error.status === 403 ? 'The timeline needs a token that may read the audit log.' : range.error.message)}</div>`}
      <select aria-label="Length of the timeline" value=${span} onChange=${(/** @type {Event} */ event) => setChosenSpan(Number(valueOf(event)))}>
        ${SPANS.map((each) => html`<option value=${each} disabled=${each < spanFor(present - shown)}>${duration(each)}</option>`)}
      </select>
      <button class=${at ? 'to-now primary' : 'to-now'} disabled=${!at} onClick=${() => travel('')}>Back to now</button>
    </section>`;
}

/**
 * Heights go by the logarithm, so that one busy minute does not flatten the rest.
 * @param {Api.Activity | undefined} activity
 */
function bars(activity) {
  if (!activity) return [];
  const counts = activity.Indexes.slice(1).map((index, position) => index - activity.Indexes[position]);
  const tallest = Math.log(1 + Math.max(...counts));
  return counts
    .map((entries, position) => ({
      entries,
      start: millis(activity.Start) + position * activity.Step * 1000,
      height: (100 * Math.log(1 + entries)) / tallest,
    }))
    .filter(({ entries }) => entries > 0);
}
