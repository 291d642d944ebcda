/** Keeps the listener in step with the `forge` settings. While they are empty, it does nothing. */

import type { App } from '../../app/app.ts';
import { messageOf } from '../../core/refusal.ts';
import type { Cancel } from '../../engine/clock.ts';
import { forgeVariables } from '../../system/forge-variables.ts';
import { ForgeDesk } from '../desk.ts';
import { forgeSettingsOf } from '../settings.ts';
import type { OpenSession } from '../steps/context.ts';
import { listen } from './listener.ts';

const OFF = 'forge';
/** The port or the events may be held by a host that is about to end. */
const RETRY_MS = 5_000;

type Stop = () => Promise<void>;

async function start(
  app: App,
  openSession: OpenSession,
  env: NodeJS.ProcessEnv,
): Promise<Stop | undefined> {
  if (!app.settings.config.forge.listen) return undefined;
  const settings = forgeSettingsOf(app.settings.config, env);
  if (!settings.listen) return undefined;
  const desk = new ForgeDesk(app, { settings, openSession });
  try {
    const warn = (message: string): void => app.warnings.raise('forge store', message);
    const stopListening = await listen(settings.listen, settings, desk, warn);
    desk.advance();
    return () => stopListening().then(() => desk.close());
  } catch (error) {
    await desk.close();
    throw error;
  }
}

export function followForgeSettings(
  app: App,
  openSession: OpenSession,
  env = forgeVariables(),
): Stop {
  const { settings, warnings, clock } = app;
  let applied: string | undefined;
  let stop: Stop | undefined;
  let cancelRetry: Cancel | undefined;
  let isStopped = false;
  let changing = Promise.resolve();

  const apply = async (): Promise<void> => {
    const wanted = isStopped ? undefined : JSON.stringify(settings.config.forge);
    cancelRetry?.();
    if (wanted === applied) return;
    try {
      await stop?.();
      [stop, applied] = [undefined, undefined];
      if (wanted) stop = await start(app, openSession, env);
      applied = wanted;
      warnings.clear(OFF);
    } catch (error) {
      warnings.raise(OFF, `The forge's listener is off: ${messageOf(error)}`);
      cancelRetry = clock.after(RETRY_MS, change, { inBackground: true });
    }
  };
  const change = (): void => {
    changing = changing.then(apply);
  };
  const { onChange } = settings;
  settings.onChange = () => {
    onChange();
    change();
  };
  change();
  return () => {
    isStopped = true;
    change();
    return changing;
  };
}
