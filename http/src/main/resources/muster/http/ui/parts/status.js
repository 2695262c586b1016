import { cpu, dayAndClock, duration, memory, millis, number, sum } from '../core/format.js';
import { html } from '../core/html.js';
import { useCluster } from '../data/cluster.js';

const TONES = {
  good: ['running', 'ready', 'alive', 'passing', 'healthy', 'successful', 'stable'],
  busy: ['pending', 'starting', 'initializing', 'deploying', 'leader', 'canary', 'current'],
  warn: ['queued', 'warning', 'draining', 'ineligible', 'paused', 'stopping', 'disconnected', 'unknown', 'blocked'],
  bad: ['failed', 'lost', 'down', 'critical', 'unhealthy', 'failing'],
};

/** @param {string} status */
export const toneOf = (status) => Object.entries(TONES).find(([, words]) => words.includes(status))?.[0] ?? 'idle';

/** @type {(status: string, label?: string) => import('../core/html.js').Children} */
export const badge = (status, label = status) => html`<span class="badge ${toneOf(status)}">${label}</span>`;

/** @param {string[]} texts */
export const tags = (texts) => texts.map((text) => html`<span class="tag">${text}</span>`);

/**
 * How long before the moment that is shown.
 * @param {{ time: string | number }} props
 */
export function Age({ time }) {
  const { shown, present } = useCluster();
  const then = millis(time);
  const text = `${duration(shown - then)} ${shown === present ? 'ago' : 'before'}`;
  return html`<time class="muted" title=${dayAndClock(then)}>${shown - then < 1000 ? 'just now' : text}</time>`;
}

/**
 * Amounts by status, side by side.
 * @param {[string, number][]} amounts
 * @param {number} whole what fills the bar, if that is more than the amounts
 */
export function stackedBar(amounts, whole = 0) {
  const present = amounts.filter(([, amount]) => amount > 0);
  const all = Math.max(whole, sum(present, ([, amount]) => amount));
  const label = present.map(([status, amount]) => `${number(amount)} ${status}`).join(', ') || 'none';
  return html`<span class="bar" role="img" aria-label=${label} title=${label}>
    ${present.map(([status, amount]) => html`<i key=${status} class=${toneOf(status)} style=${{ width: `${(100 * amount) / all}%` }} />`)}
  </span>`;
}

/** The resources that are scheduled, by their field in an allocation's row. */
export const RESOURCES = /** @type {const} */ ([
  { field: 'CPU', label: 'CPU', format: cpu },
  { field: 'MemoryMB', label: 'Memory', format: memory },
]);
