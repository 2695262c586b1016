import { remembered } from '../core/store.js';

/** The token's secret. It travels in a header, never in an address. */
export const secret = remembered('muster.token');

export class ApiError extends Error {
  /**
   * @param {number} status 0 if there was no answer
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }

  /** @param {unknown} failure */
  static of(failure) {
    return failure instanceof ApiError ? failure : new ApiError(0, 'The server does not answer.');
  }
}

/** @typedef {{ method?: string, body?: string, signal?: AbortSignal, token?: string }} Options */

/**
 * The answer if it is a success. Anything else is thrown as an {@link ApiError}.
 * @param {string} path
 * @param {Options} options
 */
export async function request(path, { token = secret.value, ...options } = {}) {
  /** @type {Record<string, string>} */
  const headers = token ? { 'X-Nomad-Token': token } : {};
  const response = await fetch(path, { ...options, headers, cache: 'no-store' }).catch((failure) => {
    throw ApiError.of(failure);
  });
  if (!response.ok) throw new ApiError(response.status, (await response.text()).trim());
  return response;
}

/**
 * @param {string} method
 * @param {string} path
 * @param {unknown} [body]
 * @returns {Promise<any>}
 */
export async function send(method, path, body) {
  const text = await (await request(path, { method, body: JSON.stringify(body) })).text();
  return text ? JSON.parse(text) : null;
}

/**
 * The text of an answer as it arrives.
 * @param {Response} response
 */
export async function* pieces(response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  for (let piece = await reader?.read(); piece && !piece.done; piece = await reader?.read()) {
    yield piece.value;
  }
}

/**
 * Ends after the time, or sooner if the signal says so.
 * @param {number} milliseconds
 * @param {AbortSignal} signal
 */
export function pause(milliseconds, signal) {
  return new Promise((resolve) => {
    const end = () => {
      clearTimeout(timer);
      signal.removeEventListener('abort', end);
      resolve(undefined);
    };
    const timer = setTimeout(end, signal.aborted ? 0 : milliseconds);
    signal.addEventListener('abort', end);
  });
}
