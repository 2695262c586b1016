const escaped = encodeURIComponent;
const CONSUL = '/v1/ui/consul/v1';

/** The API's addresses that pages share. Pages that name the same one share its result. */
export const paths = {
  jobs: '/v1/jobs?namespace=*',
  deployments: '/v1/deployments?namespace=*',
  allocations: '/v1/ui/allocations?namespace=*',
  nodes: '/v1/nodes?resources=true',
  watches: '/v1/watches',
  ownToken: '/v1/acl/token/self?stale=true',
  catalog: `${CONSUL}/catalog/services`,
  /** @param {string} state */
  checks: (state) => `${CONSUL}/health/state/${state}`,
  /** @param {string} service */
  instances: (service) => `${CONSUL}/health/service/${escaped(service)}`,
  /** @param {string} key */
  key: (key) => `${CONSUL}/kv/${escaped(key)}`,
  /** @type {(namespace: string, id: string, part?: string) => string} */
  job: (namespace, id, part = '') => `/v1/job/${escaped(id)}${part}?namespace=${escaped(namespace)}`,
  /** @type {(id: string, part?: string) => string} */
  node: (id, part = '') => `/v1/node/${escaped(id)}${part}`,
};
