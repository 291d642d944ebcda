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

/** Whether it is known, before it starts, that the task is pointless on a model that cannot see. */
export const mustSee = ({ agent, prompt, images }: Brief): boolean =>
  agent === LOOKER && (images !== undefined || NAMES_IMAGE_FILE.test(prompt));

/** Whether a reader that turns out to be blind has failed. Others may open an image in passing. */
export const isAboutImages = (brief: Brief): boolean =>
  wantsUsersImages(brief) || NAMES_IMAGE_FILE.test(brief.prompt);
