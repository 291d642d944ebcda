import { inEnglish, say, type Words } from '../contract/messages.ts';
import type { Config, Layer } from '../contract/settings.ts';
import { messageOf, needsUser, Refusal, wordsOfError } from '../core/refusal.ts';
import { DEFAULTS, overlay, parseLayer } from './layers.ts';

/** Where the user's layer is kept, which depends on the host. */
export interface SettingsStore {
  readonly where: string;
  read(): unknown;
  write(layer: Layer): Promise<void>;
}

/**
 * The defaults, then the patch row, then the user's layer. A bad layer stops dispatch instead of
 * being skipped: it may hold the budget.
 */
export class Settings {
  /** What applies where the user has set nothing. */
  readonly base: Config = DEFAULTS;
  readonly #rowProblem?: Words;
  readonly #warn: (message: string) => void;
  #store?: SettingsStore;
  #user: Layer = {};
  #userProblem?: Words;
  #config: Config;
  onChange: () => void = () => {};

  constructor(row: unknown, warn: (message: string) => void) {
    this.#warn = warn;
    try {
      this.base = overlay(DEFAULTS, parseLayer(row, 'cordis.patch.yml, in the patch row'));
    } catch (error) {
      this.#rowProblem = wordsOfError(error);
      warn(messageOf(error));
    }
    this.#config = this.base;
  }

  get config(): Config {
    return this.#config;
  }

  /** Where the user's layer is kept. */
  get where(): string {
    return this.#store?.where ?? 'cordis.patch.yml';
  }

  get user(): Layer {
    return this.#user;
  }

  get problem(): Words | undefined {
    return this.#rowProblem ?? this.#userProblem;
  }

  requireSound(): void {
    if (this.problem) throw needsUser('bad_config', this.problem);
  }

  use(store: SettingsStore): void {
    this.#store = store;
    this.reload();
  }

  reload(): void {
    if (!this.#store) return;
    const before = JSON.stringify([this.#user, this.#userProblem]);
    const known = this.#userProblem;
    try {
      this.#user = parseLayer(this.#store.read(), this.#store.where);
      this.#config = overlay(this.base, this.#user);
      this.#userProblem = undefined;
    } catch (error) {
      this.#userProblem = wordsOfError(error);
      if (messageOf(error) !== inEnglish(known ?? '')) this.#warn(messageOf(error));
    }
    if (JSON.stringify([this.#user, this.#userProblem]) !== before) this.onChange();
  }

  async save(layer: Layer): Promise<void> {
    if (!this.#store) {
      throw new Refusal('bad_config', 'This profile keeps no settings. Use the patch row.');
    }
    this.reload();
    // The caller has not seen what the file holds, so its layer would erase that.
    if (this.#userProblem)
      throw new Refusal('bad_config', say('no.save', { problem: this.#userProblem }));
    await this.#store.write(layer);
    this.reload();
  }
}
