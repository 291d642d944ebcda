/** The real PowerShell, where it is on the PATH. */

import { existsSync } from 'node:fs';
import { placesOf } from '../../lib/system/programs.ts';

export const PWSH = placesOf('pwsh', process.env.PATH).find(existsSync);

/** A test's `skip` option. */
export const skip = !PWSH && 'there is no pwsh on PATH; install PowerShell to run this';

/** Keeps it from calling home. */
export const QUIET = { POWERSHELL_TELEMETRY_OPTOUT: '1', POWERSHELL_UPDATECHECK: 'Off' };
