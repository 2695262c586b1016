import { useEffect, useState } from 'preact/hooks';
import { cpu, memory, millis } from '../core/format.js';
import { html } from '../core/html.js';
import { useFetched } from '../data/reads.js';
import { Chart } from '../parts/chart.js';
import { Card, loaded } from '../parts/page.js';

const EVERY = 1_000;
const MOST_SAMPLES = 300;
const MIB = 1 << 20;

/**
 * A node keeps no history of what its tasks use, so the charts begin when the page opens.
 * @param {{ allocation: Api.Allocation }} props
 */
export function Usage({ allocation }) {
  /** @type {import('../data/reads.js').Reading<Api.Usage>} */
  const latest = useFetched(`/v1/client/allocation/${allocation.ID}/stats`, { every: EVERY });
  const [history, setHistory] = useState(/** @type {Api.Usage[]} */ ([]));
  useEffect(() => latest.value && setHistory([...history, latest.value].slice(-MOST_SAMPLES)), [latest]);

  /** @param {(usage: Api.Usage['ResourceUsage']) => number} amount */
  const samples = (amount) => history.map((usage) => ({ time: millis(usage.Timestamp), value: amount(usage.ResourceUsage) }));
  return html`
    <${Card} title="Resource use">
      ${loaded(history.length || latest.error ? latest : {}, 'what it uses', () => html`
        <div class="charts">
          <${Chart} label="CPU" format=${cpu} reserved=${allocation.Resources.CPU} samples=${samples(({ CpuStats }) => CpuStats.TotalTicks)} />
          <${Chart} label="Memory" format=${memory} reserved=${allocation.Resources.MemoryMB}
            samples=${samples(({ MemoryStats }) => (MemoryStats.RSS || MemoryStats.Usage) / MIB)} />
        </div>`)}
    <//>`;
}
