const NUMBER = new Intl.NumberFormat('en', { maximumFractionDigits: 1 });
const CLOCK = new Intl.DateTimeFormat('en-GB', { timeStyle: 'medium' });
const DAY = new Intl.DateTimeFormat('en-GB', { day: 'numeric', month: 'short' });

/** @type {[number, string][]} */
const UNITS = [[86_400, 'd'], [3_600, 'h'], [60, 'min'], [1, 's']];

/** @param {number} value */
export const number = (value) => NUMBER.format(value);

/** @type {(amount: number, noun: string, plural?: string) => string} */
export const count = (amount, noun, plural = `${noun}s`) => `${number(amount)} ${amount === 1 ? noun : plural}`;

/** @param {number} mib */
export const memory = (mib) => (mib < 1024 ? `${number(mib)} MiB` : `${number(mib / 1024)} GiB`);

/** @param {number} mhz */
export const cpu = (mhz) => (mhz < 1000 ? `${number(Math.round(mhz))} MHz` : `${number(mhz / 1000)} GHz`);

/** @param {string} id */
export const short = (id) => id.slice(0, 8);

/**
 * A time of the API in milliseconds.
 * @param {string | number} time RFC 3339, or nanoseconds
 */
export const millis = (time) => (typeof time === 'number' ? time / 1e6 : Date.parse(time));

/** @param {number} time in milliseconds */
export const clock = (time) => CLOCK.format(time);

/** @param {number} time in milliseconds */
export const dayAndClock = (time) => `${DAY.format(time)}, ${clock(time)}`;

/** @param {number} length in milliseconds */
export function duration(length) {
  const seconds = Math.max(0, length / 1000);
  const [size, unit] = UNITS.find(([least]) => seconds >= least) ?? [1, 's'];
  return `${Math.floor(seconds / size)} ${unit}`;
}

/** @type {<T>(items: T[], amount: (item: T) => number) => number} */
export const sum = (items, amount) => items.reduce((total, item) => total + amount(item), 0);

/**
 * Whether the text has each word of a filter, in any case.
 * @param {string} filter
 */
export function matcher(filter) {
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  return (/** @type {string} */ text) => {
    const lower = text.toLowerCase();
    return words.every((word) => lower.includes(word));
  };
}
