/**
 * The top-level pages. `key` leads to one after `g`.
 * @type {{ path: string, title: string, icon: import('../parts/icon.js').IconName, key: string }[]}
 */
export const SECTIONS = [
  { path: '', title: 'Overview', icon: 'overview', key: 'o' },
  { path: 'jobs', title: 'Jobs', icon: 'jobs', key: 'j' },
  { path: 'allocations', title: 'Allocations', icon: 'allocations', key: 'a' },
  { path: 'clients', title: 'Nodes', icon: 'nodes', key: 'n' },
  { path: 'services', title: 'Services', icon: 'services', key: 's' },
  { path: 'kv', title: 'Key/value', icon: 'key', key: 'k' },
  { path: 'watches', title: 'Watches', icon: 'watches', key: 'w' },
  { path: 'audit', title: 'Audit log', icon: 'audit', key: 'l' },
];
