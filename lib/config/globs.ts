import picomatch from 'picomatch';

/** As in `.gitignore`: a name without a slash counts in any folder, and a folder with all that is in it. */
function spellingsOf(glob: string): string[] {
  const bare = glob.replace(/^\.?\//, '').replace(/\/$/, '');
  const anywhere = !glob.replace(/\/$/, '').includes('/');
  const start = anywhere ? `**/${bare}` : bare;
  return glob.endsWith('/') ? [`${start}/**/*`] : [start, `${start}/**`];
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
  return (path) => matches(path);
};
