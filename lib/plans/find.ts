/** Finds the plan that a caller names: a saved one, a file, or a task whose report holds one. */

import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, extname, join, resolve } from 'node:path';
import type { Call } from '../app/call.ts';
import { projectFolderIn } from '../app/project.ts';
import { isHidden, meantName } from '../config/file-names.ts';
import { PROJECT_FOLDER } from '../config/project.ts';
import { decodeText } from '../config/text.ts';
import { say } from '../contract/messages.ts';
import { keyOf } from '../contract/vocabulary.ts';
import { LIMITS } from '../core/limits.ts';
import { resultOf } from '../core/model/result.ts';
import { statusOf, type Task } from '../core/model/task.ts';
import { messageOf, quote, Refusal } from '../core/refusal.ts';
import { listed } from '../core/text/excerpt.ts';
import { CUT } from '../system/known-secrets.ts';
import { badPlan, parsePlan, planIn, type ReadPlan } from './plan-file.ts';

const EXTENSION = /\.(ya?ml|json)$/i;

const isFile = (path: string): boolean => existsSync(path) && statSync(path).isFile();

export function readPlanFile(path: string): ReadPlan {
  let text: string;
  try {
    if (statSync(path).size > LIMITS.planBytes)
      throw new Error(`it is over ${LIMITS.planBytes} bytes; use each or eachFile`);
    text = decodeText(readFileSync(path));
  } catch (error) {
    throw badPlan(path, [`It cannot be read: ${messageOf(error)}.`]);
  }
  return parsePlan(text, path);
}

function filesAmongPlans(workspace: string): string[] {
  const project = projectFolderIn(workspace);
  const folder = project && join(project, 'plans');
  const files = folder && existsSync(folder) ? readdirSync(folder) : [];
  return files
    .filter((name) => !isHidden(name))
    .sort()
    .map((name) => join(folder ?? '', name));
}

const stemOf = (file: string): string => basename(file, extname(file));

const isCalled = (file: string, name: string): boolean =>
  [basename(file), stemOf(file)].map(keyOf).includes(keyOf(name));

function planOfTask(task: Task): ReadPlan {
  if (statusOf(task) !== 'done')
    throw new Refusal(
      'wrong_state',
      `${quote(task.id)} is ${statusOf(task)}. Its plan can run once it is done.`,
    );
  const text = planIn(resultOf(task));
  if (text?.includes(CUT))
    throw new Refusal('bad_argument', say('no.cutPlan', { id: quote(task.id) }), {
      forModel: `A value that looks secret was cut from the plan of ${quote(task.id)}, so nothing ran. continue it, and ask for a plan that does without the value at ${CUT}.`,
    });
  if (text) return parsePlan(text, `in the report of ${task.id}`);
  throw new Refusal('bad_argument', say('no.plan', { id: quote(task.id) }), {
    forModel: `The report of ${quote(task.id)} holds no plan. continue it, and ask for one as a YAML block that begins with "tasks:".`,
  });
}

/** The project's plan of this name, if it has one. */
export const savedPlanFile = (workspace: string, name: string): string | undefined =>
  filesAmongPlans(workspace).find((file) => EXTENSION.test(file) && isCalled(file, name));

export function findPlan(call: Call, name: string): ReadPlan {
  const { workspace } = call.parent;
  const path = resolve(workspace, name);
  if (EXTENSION.test(name) && isFile(path)) return readPlanFile(path);
  const files = filesAmongPlans(workspace);
  const saved = files.filter((file) => EXTENSION.test(file));
  const matching = saved.filter((file) => isCalled(file, name));
  const task = call.execute((draft) => draft.find(name));
  const meanings = [
    ...matching,
    ...(task && planIn(resultOf(task)) ? [`the report of ${task.id}`] : []),
  ];
  if (meanings.length > 1)
    throw new Refusal(
      'bad_argument',
      `${quote(name)} could be ${meanings.join(' or ')}. Give a file's path, or rename one.`,
    );
  if (matching[0]) return readPlanFile(matching[0]);
  if (task) return planOfTask(task);
  if (isFile(path)) return readPlanFile(path);
  for (const file of [...files, `${path}.txt`].filter(isFile)) {
    const meant = meantName(basename(file));
    if (meant && isCalled(meant, basename(name)))
      throw new Refusal('unknown_id', `${file} is not read. Rename it to ${meant}.`);
  }
  const known =
    saved.length > 0
      ? `The saved plans are ${listed(saved.map(stemOf))}.`
      : `Plans are saved in ${PROJECT_FOLDER}/plans/.`;
  throw new Refusal('unknown_id', `${quote(name)} is no saved plan, file or task. ${known}`);
}
