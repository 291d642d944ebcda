import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { withHome } from '../system/paths.ts';

/** Where the plugin keeps its files, within the host's home. */
export const dataDirectoryIn = (home: string): string => join(home, 'dsh-sisyphus');

/** `$DSH_HOME`, resolved as the host does. */
export function hostHome(): string {
  const home = process.env.DSH_HOME?.trim() || join(homedir(), '.dsh');
  return resolve(withHome(home));
}
