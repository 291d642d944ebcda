// A reporter for Vitest, which hands the results to node.ts. Version 3 has both hooks, and others one.
export default class {
  onFinished(files, errors) {
    globalThis.sisyphusVitest(files, errors);
  }

  onTestRunEnd(modules, errors) {
    this.onFinished(
      modules.map(({ task }) => task),
      errors,
    );
  }
}
