/** Writers with checkouts in a real repository. The check of the task `a` is the command `check a`. */

import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TestContext } from 'node:test';
import { undo } from '../../lib/app/undo.ts';
import { inEnglish } from '../../lib/contract/messages.ts';
import { Repository } from '../../testkit/repository.ts';
import { Rig } from './rig.ts';
import type { ScriptedParent, ScriptedRun } from './scripted-parent.ts';

type Files = Record<string, string>;

export const BASE = { 'a.js': 'base\n', 'b.js': 'base\n', '.gitignore': '.env\ndata/\n' };

export async function project(t: TestContext, config: object = {}, files: Files = {}) {
  const repo = Repository.create({ ...BASE, ...files });
  const rig = new Rig(t, config);
  const parent = await rig.open('parent', repo.root);
  const undoing = (id: string) =>
    undo(rig.app, rig.app.boards.held(parent.id), id, 'parent').then(inEnglish);
  return { repo, rig, parent, undo: undoing };
}

/** The task's child has written the files, and has not reported yet. */
export async function working(parent: ScriptedParent, id: string, files: Files, more: object = {}) {
  await parent.dispatch(id, { agent: 'hermes', check: `check ${id}`, ...more });
  return (await parent.run(id)).write(files);
}

/** The task has joined the merge queue, and its check is running. */
export async function checking(parent: ScriptedParent, id: string, files: Files, more = {}) {
  await (await working(parent, id, files, more)).report();
  return parent.check(`check ${id}`);
}

export async function landed(parent: ScriptedParent, id: string, files: Files, more = {}) {
  await (await checking(parent, id, files, more)).exit(0);
  return parent.reaches(id, 'done');
}

export const UNCHECKED = { check: undefined };

export const folderOf = (run: ScriptedRun): string => run.observer.site.directory;

export const textsIn = (folder: string, ...files: string[]) =>
  files.map((file) =>
    existsSync(join(folder, file)) ? readFileSync(join(folder, file), 'utf8') : undefined,
  );

export function namesInData({ app }: Rig, folder: string): string[] {
  const path = join(app.dataDirectory, folder);
  return existsSync(path) ? readdirSync(path) : [];
}

/** A writer with no check, dispatched while isolation is off. Others keep their checkouts. */
export async function workingInPlace(rig: Rig, parent: ScriptedParent, id: string, files: Files) {
  rig.set({ isolation: 'off' });
  const run = await working(parent, id, files, { check: undefined });
  rig.set({});
  return run;
}
