/** Narrows a host service to what another version of it offers. */
export function offers<Api>(
  service: object | undefined,
  ...methods: (keyof Api & string)[]
): service is Api & object {
  return methods.every((method) => service && typeof Reflect.get(service, method) === 'function');
}
