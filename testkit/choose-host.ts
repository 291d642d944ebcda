/** Import this first, in a script that takes the current host where it can be had. */

import { chooseHost } from './wheels.ts';

chooseHost();
