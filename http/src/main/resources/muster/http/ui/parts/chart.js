import { useState } from 'preact/hooks';
import { clock } from '../core/format.js';
import { html } from '../core/html.js';

/** @typedef {{ time: number, value: number }} Sample */

const SHORTEST_SPAN = 10_000;

/**
 * An amount over time, against what is reserved of it.
 * @param {{ label: string, samples: Sample[], reserved: number, format: (value: number) => string }} props
 */
export function Chart({ label, samples, reserved, format }) {
  const [pointer, setPointer] = useState(/** @type {number | null} */ (null));
  const last = samples[samples.length - 1];
  const span = Math.max(SHORTEST_SPAN, last.time - samples[0].time);
  const top = 1.15 * Math.max(reserved, 1, ...samples.map(({ value }) => value));
  const x = (/** @type {Sample} */ { time }) => 100 - (100 * (last.time - time)) / span;
  const y = (/** @type {number} */ value) => 100 - (100 * value) / top;
  const curve = samples.map((sample) => `${x(sample)},${y(sample.value)}`).join(' ');
  const shown = pointer === null ? last : samples.reduce((a, b) => (Math.abs(x(a) - pointer) < Math.abs(x(b) - pointer) ? a : b));

  /** @param {PointerEvent} event */
  function point(event) {
    const box = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
    setPointer((100 * (event.clientX - box.left)) / box.width);
  }

  return html`
    <figure class="chart">
      <figcaption><span>${label}</span><b>${format(shown.value)}</b><span class="muted">of ${format(reserved)} reserved</span></figcaption>
      <svg viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label="${label} over time"
        onPointerMove=${point} onPointerLeave=${() => setPointer(null)}>
        <polygon points="${x(samples[0])},100 ${curve} 100,100" />
        <line class="limit" x1="0" x2="100" y1=${y(reserved)} y2=${y(reserved)} />
        <polyline points=${curve} />
        ${pointer !== null && html`<line x1=${x(shown)} x2=${x(shown)} y1="0" y2="100" />`}
      </svg>
      <div class="ends muted"><span>${clock(last.time - span)}</span><span>${clock(shown.time)}</span></div>
    </figure>`;
}
