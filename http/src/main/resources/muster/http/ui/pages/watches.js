import { matcher, number } from '../core/format.js';
import { html } from '../core/html.js';
import { page, useParameter } from '../core/router.js';
import { send } from '../data/api.js';
import { paths } from '../data/paths.js';
import { useRead } from '../data/reads.js';
import { actionButton } from '../parts/action.js';
import { Filter, loaded, notice, Page } from '../parts/page.js';
import { badge } from '../parts/status.js';
import { cellLink, table } from '../parts/table.js';

/** @param {Api.Watch} watch */
const subjectOf = (watch) => watch.Job || watch.Node || watch.Key || watch.Prefix || watch.Service || watch.State || watch.Event || '';

/**
 * A webhook's address may hold a password, which is not for a screen that others see.
 * @param {Api.Watch} watch
 */
const receiverOf = (watch) => watch.Webhook?.URL.replace(/\/\/[^/]*@/, '//') ?? (watch.Agent ? `a handler on ${watch.Agent}` : 'readers of its stream');

/** @param {Api.Watch} watch */
function delivery({ LastError, DeliveredIndex, Webhook, Agent }) {
  if (!Webhook && !Agent) return html`<span class="muted">as it is read</span>`;
  if (LastError) return html`${badge('failing')}<span title=${LastError}>${LastError}</span>`;
  return DeliveredIndex ? badge('healthy', `up to entry ${number(DeliveredIndex)}`) : html`<span class="muted">nothing yet</span>`;
}

/** @param {Api.Watch} watch */
const deleteButton = ({ Name }) => actionButton({
  label: 'Delete',
  look: 'danger',
  question: `Delete the watch ${Name}?`,
  run: () => send('DELETE', `/v1/watch/${encodeURIComponent(Name)}`),
  done: `${Name} is deleted`,
});

export function WatchesPage() {
  /** @type {import('../data/reads.js').Reading<Api.Watch[]>} */
  const watches = useRead(paths.watches);
  const matches = matcher(useParameter('q'));
  const history = (/** @type {Api.Watch} */ watch) => page('audit', { entity: `watch/${watch.Name}` });
  return html`
    <${Page} title="Watches" actions=${html`<${Filter} label="Filter watches" />`}>
      <div class="card fill">
        ${loaded(watches, 'the watches', (all) => table({
          label: 'Watches',
          rows: all.filter((watch) => matches(`${watch.Name} ${watch.Type} ${subjectOf(watch)} ${receiverOf(watch)}`)),
          id: (watch) => watch.Name,
          href: history,
          sort: 'Name',
          empty: all.length ? notice('No watch matches') : notice('There are no watches', html`<code>PUT /v1/watch/NAME</code> or an agent's configuration defines one.`),
          columns: [
            { title: 'Name', width: '1.2fr', cell: (watch) => cellLink(history(watch), watch.Name, 'name'), order: (watch) => watch.Name },
            { title: 'Watches', width: '1.3fr', cell: (watch) => html`<span class="tag">${watch.Type}</span>${subjectOf(watch)}`, order: (watch) => watch.Type },
            { title: 'Delivers to', width: '1.6fr', cell: receiverOf, order: receiverOf },
            { title: 'Delivered', width: '2fr', cell: delivery, order: (watch) => (watch.LastError ? -1 : watch.DeliveredIndex) },
            { title: '', width: '72px', cell: (watch) => !watch.Agent && deleteButton(watch) },
          ],
        }))}
      </div>
    <//>`;
}
