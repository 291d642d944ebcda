/** A mark names the state of the user's files, and the commit that was checked out then, if any. */

export const markOf = (tree: string, commit?: string): string =>
  commit ? `${tree}@${commit}` : tree;

export function readMark(mark: string): { tree: string; commit?: string } {
  const [tree = '', commit] = mark.split('@');
  return { tree, commit };
}

export const treeOf = (mark: string): string => readMark(mark).tree;
