import { canOverlay } from '../../lib/checkout/lend/overlay.ts';
import { scratch } from '../../testkit/install.ts';
import { skipUnsealed } from './sealing.ts';

export const skipUnlessOverlaid =
  skipUnsealed ||
  (!(await canOverlay(scratch('lower'), scratch('work'))) && 'no overlay can be mounted here');
