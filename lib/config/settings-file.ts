/** The user's layer of settings, in a YAML file that they may also edit by hand. */

import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import type { Layer } from '../contract/settings.ts';
import { Refusal } from '../core/refusal.ts';
import { writeWhole } from '../system/write-whole.ts';
import { layerIn } from './layers.ts';
import { decodeText } from './text.ts';
import { Yaml } from './yaml/read.ts';
import { rewritten } from './yaml/rewrite.ts';

const textAt = (path: string): string => (existsSync(path) ? decodeText(readFileSync(path)) : '');

/** With `section`, the layer is that key of a file that the host owns. */
export const readSettingsFile = (path: string, section?: string): Layer =>
  layerIn(path, () => Yaml.parse(textAt(path), section));

function textFor(path: string, layer: Layer): string | undefined {
  const [text, before] = [textAt(path), readSettingsFile(path)];
  try {
    const next = rewritten(text, before, layer);
    const meaning = layerIn(path, () => Yaml.parse(next));
    return isDeepStrictEqual(meaning, JSON.parse(JSON.stringify(layer))) ? next : undefined;
  } catch {
    // An alias has lost its anchor, which the caller reports.
    return undefined;
  }
}

/** With the BOM and the line ending that the file has, which `decodeText` leaves out. */
function inStyleOf(path: string, text: string): string {
  const old = existsSync(path) ? readFileSync(path, 'utf8') : '';
  const [ending = '\n'] = /\r\n?|\n/.exec(old) ?? [];
  return (old.startsWith('\uFEFF') ? '\uFEFF' : '') + text.replaceAll('\n', ending);
}

/** Synchronous, so that two saves cannot interleave. */
export function writeSettingsFile(path: string, layer: Layer, mode?: number): void {
  const text = textFor(path, layer);
  if (text === undefined)
    throw new Refusal(
      'bad_config',
      `Not saved: ${path} shares this value through a YAML anchor. Change it in the file.`,
    );
  // People link their settings to a repository of dotfiles.
  const target = existsSync(path) ? realpathSync(path) : path;
  writeWhole(target, inStyleOf(path, text), { flush: true, ...(mode && { mode }) });
}
