/** A JavaScript project whose tests nobody has named. Each module `x.js` exports 1, and `x.test.js` expects that. */

export const exporting = (value: number): string => `module.exports = () => ${value};\n`;

export const expecting = (name: string, value: number): string =>
  `require('node:test')('${name} is right', () => {\n  require('node:assert').equal(require('./${name}.js')(), ${value});\n});\n`;

export const modules = (...names: string[]): Record<string, string> =>
  Object.fromEntries(
    names.flatMap((name) => [
      [`${name}.js`, exporting(1)],
      [`${name}.test.js`, expecting(name, 1)],
    ]),
  );

export const shop = (test = 'node --test'): Record<string, string> => ({
  'package.json': JSON.stringify({ scripts: { test } }),
  ...modules('a', 'b'),
});
