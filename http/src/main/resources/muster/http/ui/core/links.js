import { page } from './router.js';

const escaped = encodeURIComponent;

/** The addresses of things. Those of jobs, allocations and nodes are the ones that Nomad's command line prints. */
export const links = {
  /** @type {(namespace: string, id: string, parameters?: Record<string, string>) => string} */
  job: (namespace, id, parameters) => page(`jobs/${escaped(id)}@${escaped(namespace)}`, parameters),
  /** @type {(id: string, parameters?: Record<string, string>) => string} */
  allocation: (id, parameters) => page(`allocations/${escaped(id)}`, parameters),
  /** @type {(id: string, parameters?: Record<string, string>) => string} */
  node: (id, parameters) => page(`clients/${escaped(id)}`, parameters),
  /** @type {(name: string, namespace?: string) => string} */
  service: (name, namespace = '') => page(`services/${escaped(name)}`, { namespace }),
};

/**
 * The page of an entity of the journal as it was at an entry, or the overview for one that has no page.
 * @param {Api.Entry} entry
 */
export function asOf(entry) {
  const [kind, first = '', ...rest] = entry.Entity.split('/');
  const at = { at: String(entry.Index) };
  if (kind === 'job') return links.job(first, rest.join('/'), at);
  if (kind === 'node') return links.node(first, at);
  return page({ watch: 'watches', kv: 'kv', catalog: 'services' }[kind] ?? '', at);
}
