/** Which files in a folder count, and which were meant to. */

/** Such as macOS's `.DS_Store` and `._scribe.md`, or an editor's lock file. */
export const isHidden = (file: string): boolean => file.startsWith('.');

export const isMarkdown = (file: string): boolean => /\.md$/i.test(file) && !isHidden(file);

/**
 * The name without the `.txt` that Notepad and TextEdit add and the file manager hides. Undefined
 * for any other name.
 */
export const meantName = (file: string): string | undefined =>
  isHidden(file) ? undefined : /^(.+\.(?:md|ya?ml|json))\.txt$/i.exec(file)?.[1];

/** The Markdown files that were saved as text, unless the rightly named one is there too. */
export function misnamedMarkdown(files: readonly string[]): { file: string; meant: string }[] {
  const present = new Set(files.map((file) => file.toLowerCase()));
  return files.flatMap((file) => {
    const meant = meantName(file);
    return meant && isMarkdown(meant) && !present.has(meant.toLowerCase()) ? { file, meant } : [];
  });
}

/** Among files that hold no `settings.yaml`, the one that was meant to be it. */
export const misnamedSettings = (files: readonly string[]): string | undefined =>
  files.find((file) => /^settings\.(ya?ml|json)$/i.test(meantName(file) ?? file));
