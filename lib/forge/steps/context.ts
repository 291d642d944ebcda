import type { App } from '../../app/app.ts';
import type { ParentId } from '../../contract/vocabulary.ts';
import { cutSecrets } from '../../system/known-secrets.ts';
import type { ForgeClient, Pull } from '../client.ts';
import type { ForgeJob } from '../records.ts';
import type { ForgeSettings } from '../settings.ts';

export interface SessionRequest {
  readonly id: ParentId;
  readonly workspace: string;
  readonly title: string;
}

/** Makes or reopens a session, and settles once it is a live parent. An adapter implements it. */
export type OpenSession = (request: SessionRequest) => Promise<void>;

/** What one step of one event works with. */
export interface Step {
  readonly app: App;
  readonly settings: ForgeSettings;
  readonly client: ForgeClient;
  readonly job: ForgeJob;
  /** Holds the clones. */
  readonly folder: string;
  readonly openSession: OpenSession;
  readonly isHeadless?: boolean;
  readonly signal: AbortSignal;
}

/** What a step changes of its job. */
export type Progress = Partial<Omit<ForgeJob, 'id'>>;

export const skipped = (reason: string): Progress => ({
  state: 'over',
  outcome: 'skipped',
  reason,
});

export const isFork = ({ head, base }: Pull): boolean =>
  !head.repo || head.repo.full_name !== base.repo?.full_name;

export const isTrusted = ({ user, allow }: ForgeSettings, login: string): boolean =>
  login === user || allow.includes(login);

export const isOwn = ({ user }: ForgeSettings, pull: Pull): boolean =>
  pull.user === user && !isFork(pull);

/** Cuts known secrets. The forge's token and webhook secret are cut even if they look like ordinary words. */
export const withoutSecrets = ({ token, secret }: ForgeSettings, text: string): string =>
  cutSecrets(
    [token, secret].reduce((rest, each) => (each ? rest.replaceAll(each, '[secret]') : rest), text),
  );
