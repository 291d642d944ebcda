/** Which tasks are about images. */

import type { TaskSpec } from './model/spec.ts';

const LOOKER = 'looker';
const SPEAKS_OF_IMAGE =
  /\b(attach(ed|ments?)|screenshots?|mock-?ups?|(the|this|these) (image|picture|photo)s?)\b|附件|附图|截图|图片|设计稿/i;
const NAMES_IMAGE_FILE = /\.(png|jpe?g|webp|gif)\b/i;

type Brief = Pick<TaskSpec, 'agent' | 'prompt' | 'images'>;

/** An image is paid for with each of a child's requests, so not every task gets the user's. */
export const wantsUsersImages = ({ agent, prompt }: Brief): boolean =>
  agent === LOOKER || SPEAKS_OF_IMAGE.test(prompt);

/** True if the task certainly needs images, so it must not start on a text-only model. */
export const mustSee = ({ agent, prompt, images }: Brief): boolean =>
  agent === LOOKER && (images !== undefined || NAMES_IMAGE_FILE.test(prompt));

/** True if the task needs images, so a text-only model must fail it. Others may open one in passing. */
export const isAboutImages = (brief: Brief): boolean =>
  wantsUsersImages(brief) || NAMES_IMAGE_FILE.test(brief.prompt);
