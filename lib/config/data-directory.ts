import { join } from 'node:path';

/** Where the plugin keeps its files, within the host's home. */
export const dataDirectoryIn = (home: string): string => join(home, 'dsh-sisyphus');
