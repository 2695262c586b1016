import { useErrorBoundary, useLayoutEffect, useRef } from 'preact/hooks';
import { dayAndClock } from '../core/format.js';
import { classes, html } from '../core/html.js';
import { page, place } from '../core/router.js';
import { useStore } from '../core/store.js';
import { secret } from '../data/api.js';
import { ClusterContext, useCluster, useClusterSource } from '../data/cluster.js';
import { interrupted } from '../data/live.js';
import { travelling, useMoment } from '../data/reads.js';
import { AllocationPage } from '../pages/allocation.js';
import { AllocationsPage } from '../pages/allocations.js';
import { AuditPage } from '../pages/audit.js';
import { EditorPage } from '../pages/editor.js';
import { JobPage } from '../pages/job.js';
import { JobsPage } from '../pages/jobs.js';
import { KvPage } from '../pages/kv.js';
import { NodePage } from '../pages/node.js';
import { NodesPage } from '../pages/nodes.js';
import { OverviewPage } from '../pages/overview.js';
import { ServicePage, ServicesPage } from '../pages/services.js';
import { WatchesPage } from '../pages/watches.js';
import { Toast } from '../parts/action.js';
import { DialogHost } from '../parts/dialog.js';
import { icon } from '../parts/icon.js';
import { notice } from '../parts/page.js';
import { useShortcuts } from './keyboard.js';
import { Sidebar } from './sidebar.js';
import { askToSignIn } from './sign-in.js';
import { Timeline } from './timeline.js';

/** @type {Map<string, import('preact').ComponentType>} */
const LISTS = new Map(Object.entries({
  '': OverviewPage,
  servers: OverviewPage,
  jobs: JobsPage,
  editor: EditorPage,
  allocations: AllocationsPage,
  clients: NodesPage,
  services: ServicesPage,
  kv: KvPage,
  watches: WatchesPage,
  audit: AuditPage,
}));

/** @type {Map<string, import('preact').ComponentType<{ id: string }>>} */
const DETAILS = new Map(Object.entries({ jobs: JobPage, allocations: AllocationPage, clients: NodePage, services: ServicePage }));

/**
 * A page that breaks says so, and leaves the rest of the UI working.
 * @param {{ section: string, id: string }} props
 */
function Content({ section, id }) {
  const [failure, retry] = useErrorBoundary((error) => reportError(error));
  const { search } = useStore(place);
  useLayoutEffect(() => void (failure && retry()), [search]);
  const Page = (id ? DETAILS : LISTS).get(section);
  if (failure) return notice('This page cannot be shown', String(failure), 'warning');
  if (!Page) return notice('There is no such page', html`<a href=${page('')}>Go to the overview</a>`);
  return html`<${Page} id=${id} />`;
}

/** What holds for every page: why what it shows is not the live present. */
function Banner() {
  const { status, range, shown } = useCluster();
  const cutOff = useStore(interrupted) || status.error?.status === 0;
  const at = useMoment();
  const behind = useStore(travelling) > 0 && html`<span class="behind">Reading the journal…</span>`;
  /** @type {(tone: string, symbol: import('../parts/icon.js').IconName, text: unknown) => import('../core/html.js').Children} */
  const banner = (tone, symbol, text) => html`<div class="banner ${tone}" role="status">${icon(symbol)}<span>${text}</span>${behind}</div>`;
  if (cutOff) return banner('bad', 'warning', 'The connection is lost, so this page is getting old. Reconnecting…');
  if (status.error?.status === 403) {
    return banner('bad', 'lock', html`Your token has expired or was deleted. <button class="link" onClick=${askToSignIn}>Sign in again</button>`);
  }
  if (at) return banner('warn', 'past', range.value ? html`This is the past: <b>${dayAndClock(shown)}</b>. Nothing can be changed here.` : 'This is the past.');
  return status.value?.HasLeader === false && banner('bad', 'warning', 'The cluster has no leader. This is the last state that this server knows.');
}

/** @param {string} text */
function unescaped(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

export function App() {
  const { pathname } = useStore(place);
  const [section = '', id = ''] = pathname.split('/').slice(2).map(unescaped);
  const main = useRef(/** @type {HTMLElement | null} */ (null));
  useShortcuts();
  useLayoutEffect(() => {
    main.current?.scrollTo(0, 0);
    main.current?.focus();
  }, [pathname]);
  const token = useStore(secret);

  return html`
    <${ClusterContext.Provider} value=${useClusterSource()}>
      <div class=${classes('shell', useMoment() && 'past')}>
        <${Sidebar} section=${section === 'editor' ? 'jobs' : section} />
        <${Banner} />
        <main ref=${main} tabindex="-1">
          <${Content} key=${section === 'editor' ? pathname : pathname + token} section=${section} id=${id} />
        </main>
        <${Timeline} />
      </div>
      <${DialogHost} />
      <${Toast} />
    <//>`;
}
