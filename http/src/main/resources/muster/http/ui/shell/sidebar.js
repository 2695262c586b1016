import { html } from '../core/html.js';
import { page } from '../core/router.js';
import { remembered, useStore } from '../core/store.js';
import { useCluster } from '../data/cluster.js';
import { icon } from '../parts/icon.js';
import { showShortcuts } from './keyboard.js';
import { openPalette } from './palette.js';
import { SECTIONS } from './sections.js';
import { Account } from './sign-in.js';

/** Empty to follow the system. */
const theme = remembered('muster.theme');
const applyTheme = () => void (document.documentElement.dataset.theme = theme.value);
theme.follow(applyTheme);
applyTheme();

/** @param {{ section: string }} props */
export function Sidebar({ section }) {
  const { status } = useCluster();
  const chosen = useStore(theme);
  return html`
    <aside class="sidebar">
      <a class="brand" href=${page('')}><img src="/ui/assets/icon.svg" alt="" /><b>Muster</b><small>${status.value?.Region}</small></a>
      <button class="jump" aria-label="Jump to" onClick=${openPalette}>${icon('search')}<span>Jump to…</span><kbd>Ctrl K</kbd></button>
      <nav aria-label="Sections">
        ${SECTIONS.map((each) => html`
          <a href=${page(each.path)} title=${each.title} aria-current=${each.path === section && 'page'}>
            ${icon(each.icon)}<span>${each.title}</span>
          </a>`)}
      </nav>
      <footer>
        ${(status.value?.AclEnabled || status.error?.status === 403) && html`<${Account} />`}
        <button onClick=${() => theme.set({ '': 'dark', dark: 'light' }[chosen] ?? '')}>
          ${icon('theme')}<span>Theme</span><small>${chosen || 'system'}</small>
        </button>
        <button onClick=${showShortcuts}>${icon('keyboard')}<span>Shortcuts</span><kbd>?</kbd></button>
      </footer>
    </aside>`;
}
