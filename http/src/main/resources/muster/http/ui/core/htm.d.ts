/** Its jar has no declarations. */
declare module 'htm' {
  const htm: { bind(h: unknown): (markup: TemplateStringsArray, ...values: unknown[]) => import('preact').VNode };
  export default htm;
}
