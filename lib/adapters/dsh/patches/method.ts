/** Every change that the plugin makes to an object of the host is in this folder, with its undoing. */

export type Undo = () => void;

type Method<Args extends unknown[], Result> = (...args: Args) => Result;

/** Reading the property would not do: cordis binds a service's methods to whoever reads them. */
function definitionOf<Value>(target: object, name: string): Value {
  const own = Object.getOwnPropertyDescriptor(target, name);
  return own ? own.value : definitionOf(Object.getPrototypeOf(target), name);
}

/** Puts `around` in front of one object's method. */
export function patchMethod<Name extends string, Args extends unknown[], Result>(
  target: Record<NoInfer<Name>, Method<NoInfer<Args>, NoInfer<Result>>>,
  name: Name,
  around: (proceed: Method<Args, Result>, ...args: Args) => Result,
): Undo {
  const own = Object.getOwnPropertyDescriptor(target, name);
  const original: Method<Args, Result> = definitionOf(target, name);
  let isUndone = false;
  function patched(this: unknown, ...args: Args): Result {
    const proceed: Method<Args, Result> = (...passed) => original.apply(this, passed);
    return isUndone ? proceed(...args) : around(proceed, ...args);
  }
  Object.defineProperty(target, name, { value: patched, configurable: true, writable: true });
  return () => {
    isUndone = true;
    // Another plugin has wrapped ours since. Taking ours out would take its patch out too.
    if (Object.getOwnPropertyDescriptor(target, name)?.value !== patched) return;
    if (own) Object.defineProperty(target, name, own);
    else Reflect.deleteProperty(target, name);
  };
}
