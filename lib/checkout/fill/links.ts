/**
 * Links in git that lead out of the project, such as `../shared`, or back into it by an absolute path.
 * In a checkout each gets a stand-in that reaches the same thing, and snapshots keep the original.
 */

import { existsSync, readlinkSync, unlinkSync } from 'node:fs';
import { z } from 'zod';
import { fileAt, type Raw, under } from '../../system/entries.ts';
import { readLines, writeLines } from '../../system/lines-file.ts';
import { pace } from '../../system/pace.ts';
import { makeLink, movedTarget, staysInside } from '../../system/relocate.ts';

const linkSchema = z.tuple([z.string(), z.object({ original: z.string(), standIn: z.string() })]);
type Link = z.infer<typeof linkSchema>[1];

const targetOf = (root: string, path: Raw): Raw | undefined =>
  fileAt(root, path)?.isSymbolicLink() ? readlinkSync(under(root, path), 'latin1') : undefined;

export class OutwardLinks {
  readonly #file: string;
  readonly #root: string;
  readonly #links: Map<Raw, Link>;

  private constructor(file: string, root: string, links: Map<Raw, Link>) {
    this.#file = file;
    this.#root = root;
    this.#links = links;
  }

  static async open(file: string, root: string): Promise<OutwardLinks> {
    const links = existsSync(file) ? await readLines(file, linkSchema) : [];
    return new OutwardLinks(file, root, new Map(links));
  }

  get standIns(): Raw[] {
    return [...this.#links.keys()].filter((path) => this.isStandIn(path));
  }

  isStandIn(path: Raw): boolean {
    const link = this.#links.get(path);
    return link !== undefined && targetOf(this.#root, path) === link.standIn;
  }

  /** `written` are links that git has just put down. The others move too if the checkout was renamed. */
  async redirect(project: string, written: readonly Raw[]): Promise<void> {
    const originals = new Map(this.standIns.map((path) => [path, this.#links.get(path)?.original]));
    for (const path of written) {
      await pace();
      originals.set(path, targetOf(this.#root, path));
    }
    const hadAny = this.#links.size > 0;
    this.#links.clear();
    for (const [path, original] of originals) {
      if (original === undefined || staysInside(path, original)) continue;
      this.#links.set(path, {
        original,
        standIn: movedTarget(project, path, original, this.#root),
      });
    }
    if (hadAny || this.#links.size > 0) await writeLines(this.#file, this.#links);
    for (const [path, { standIn }] of this.#links) {
      if (this.isStandIn(path)) continue;
      unlinkSync(under(this.#root, path));
      makeLink(under(project, path), standIn, under(this.#root, path));
    }
  }
}
