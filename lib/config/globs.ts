import picomatch from 'picomatch';

/** As in `.gitignore`: a name without a slash counts in any folder, and a folder with all that is in it. */
function spellingsOf(written: string): string[] {
  // A backslash that escapes nothing is a Windows separator.
  const glob = written.normalize().replace(/\\(?![[\](){}!?])/g, '/');
  const bare = glob.replace(/^(\.?\/)+/, '').replace(/\/+$/, '');
  if (bare === '' || bare === '.') return ['**'];
  const anywhere = !glob.replace(/\/+$/, '').includes('/');
  // Folders such as `(admin)` and `[id]` are common, so brackets also stand for themselves.
  const literal = bare.replace(/(?<!\\)[[\]()]/g, '\\$&');
  return [...new Set([bare, literal])]
    .map((name) => (anywhere ? `**/${name}` : name))
    .flatMap((start) => (glob.endsWith('/') ? [`${start}/**/*`] : [start, `${start}/**`]));
}

export const matcherOf = (
  globs: readonly string[],
  { ignoresCase = false } = {},
): ((path: string) => boolean) => {
  const matches = picomatch(globs.flatMap(spellingsOf), {
    dot: true,
    nocase: ignoresCase,
    nonegate: true,
  });
  // A line break in a file's name would otherwise match no wildcard.
  return (path) => matches(path.normalize().replace(/[\n\r\u2028\u2029]/g, ' '));
};
