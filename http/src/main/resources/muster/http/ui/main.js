import { render } from 'preact';
import { html } from './core/html.js';
import { followLinks } from './core/router.js';
import { App } from './shell/app.js';
import { redeemOneTimeToken } from './shell/sign-in.js';

followLinks();
await redeemOneTimeToken();
render(html`<${App} />`, /** @type {HTMLElement} */ (document.getElementById('app')));
