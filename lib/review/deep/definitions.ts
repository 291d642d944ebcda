/** Reviewers as their Markdown files define them: the plugin's own, and a project's. */

import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { z } from 'zod';
import { isMarkdown } from '../../config/file-names.ts';
import { readDocument } from '../../config/frontmatter.ts';
import { keyOf } from '../../contract/vocabulary.ts';
import { KEBAB_CASE } from './tags.ts';

export const STANDALONE = 'standalone';
export const LEAD = 'lead';
/** Weakest first. */
export const EFFORTS = ['off', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'] as const;

const word = <Value>(schema: z.ZodType<Value, string>): z.ZodType<Value> =>
  z.string().trim().toLowerCase().pipe(schema);
const text = z.string().trim().min(1, 'it must not be empty');

const sharedFields = {
  best_for: text,
  reasoning: word(z.enum(['flagship', 'workhorse'])),
  effort: word(z.enum(EFFORTS)).optional(),
  tools: z.preprocess(
    (value) => (typeof value === 'string' ? value.split(',') : value),
    z
      .array(word(z.enum(['read', 'grep', 'glob', 'bash'])))
      .refine((tools) => tools.includes('read'), 'it must include Read'),
  ),
};

const builtInSchema = z.strictObject({ ...sharedFields, tags: z.array(z.string()) });

export type Definition = z.infer<z.ZodObject<typeof sharedFields>> & {
  readonly name: string;
  readonly body: string;
};

export interface BuiltIn extends Definition {
  /** Any of these runs it, as does its own name. */
  readonly tags: readonly string[];
}

export interface ProjectReviewer extends Definition {
  readonly value: string;
  readonly extends: string;
  /** `always`, or `tag:<tag>`. */
  readonly trigger: string;
}

export interface BuiltIns {
  readonly reviewers: readonly BuiltIn[];
  readonly lead: Definition;
}

export function loadBuiltIns(promptsDirectory: string): BuiltIns {
  const directory = join(promptsDirectory, 'reviewers');
  const load = (name: string): BuiltIn => {
    const { fields, body } = readDocument(readFileSync(join(directory, `${name}.md`)));
    return { ...fields.read(builtInSchema), name, body };
  };
  const names = readdirSync(directory)
    .filter(isMarkdown)
    .map((file) => basename(file, '.md'));
  return { reviewers: names.filter((name) => name !== LEAD).map(load), lead: load(LEAD) };
}

/** `stem` is the file's name without `.md`. Throws, naming each field that is wrong. */
export function parseProjectReviewer(
  stem: string,
  bytes: Uint8Array,
  builtInNames: readonly string[],
): ProjectReviewer {
  const { fields, body } = readDocument(bytes);
  const isTrigger = (value: string): boolean =>
    value === 'always' || (value.startsWith('tag:') && KEBAB_CASE.test(value.slice(4)));
  const schema = z
    .strictObject({
      name: text
        .regex(KEBAB_CASE, 'it must be kebab-case')
        .refine((name) => name === keyOf(stem), "it must equal the file's name"),
      ...sharedFields,
      value: text,
      extends: word(z.enum([STANDALONE, ...builtInNames])),
      trigger: word(z.string().refine(isTrigger, 'expected always or tag:<tag>')),
    })
    .refine((own) => own.extends !== STANDALONE || ![LEAD, ...builtInNames].includes(own.name), {
      path: ['name'],
      message: 'a built-in reviewer has that name',
    });
  const own = fields.read(schema);
  if (!body) throw new Error('it has no instructions below the frontmatter');
  return { ...own, body };
}
