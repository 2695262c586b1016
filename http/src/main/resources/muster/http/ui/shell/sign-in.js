import { html } from '../core/html.js';
import { place, setParameters } from '../core/router.js';
import { useStore } from '../core/store.js';
import { ApiError, request, secret } from '../data/api.js';
import { useCluster } from '../data/cluster.js';
import { paths } from '../data/paths.js';
import { announce, complaint, useAttempt } from '../parts/action.js';
import { closeDialog, openDialog } from '../parts/dialog.js';
import { icon } from '../parts/icon.js';

/** A dialog and not a page, so that whoever was sent a link stays on it. */
export const askToSignIn = () => openDialog('Sign in', html`<${SignIn} />`);

/** `nomad ui -authenticate` opens the UI with a secret that works once. */
export async function redeemOneTimeToken() {
  const once = place.value.searchParams.get('ott');
  if (!once) return;
  setParameters({ ott: '' });
  try {
    const body = JSON.stringify({ OneTimeSecretID: once });
    const answer = await request('/v1/acl/token/onetime/exchange', { method: 'POST', body, token: '' });
    secret.set((await answer.json()).Token.SecretID);
  } catch (failure) {
    announce(`This link cannot sign you in: ${ApiError.of(failure).message}`, true);
  }
}

/** @param {string} token */
async function signIn(token) {
  const unknown = new Error('This token is unknown, or has expired.');
  if (!/^[!-~]+$/.test(token)) throw unknown;
  await request(paths.ownToken, { token }).catch((failure) => {
    throw ApiError.of(failure).status === 403 ? unknown : failure;
  });
  secret.set(token);
  closeDialog();
}

function SignIn() {
  const { busy, problem, attempt } = useAttempt();
  /** @param {SubmitEvent} event */
  function submit(event) {
    event.preventDefault();
    const token = String(new FormData(/** @type {HTMLFormElement} */ (event.currentTarget)).get('secret')).trim();
    attempt(() => signIn(token));
  }
  return html`
    <form class="form" onSubmit=${submit}>
      <h2>Sign in</h2>
      <p>Paste the secret ID of an ACL token. This browser keeps it until you sign out.</p>
      <label>Secret ID<input name="secret" type="password" autocomplete="off" required autofocus /></label>
      ${complaint(problem)}
      <div class="actions">
        <button type="button" onClick=${closeDialog}>Cancel</button>
        <button class="primary" disabled=${busy}>Sign in</button>
      </div>
    </form>`;
}

/** Who is signed in, and the way in or out. */
export function Account() {
  const signedIn = !!useStore(secret);
  const token = useCluster().own;
  return signedIn
    ? html`<button onClick=${() => secret.set('')} title=${token?.Name}>${icon('user')}<span>Sign out</span><small>${token?.Name}</small></button>`
    : html`<button onClick=${askToSignIn}>${icon('user')}<span>Sign in</span></button>`;
}
