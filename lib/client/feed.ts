/**
 * One poll per watched session, shared by the panel, the badge and the cards. While there is work the
 * server holds a poll until something changes, but only briefly: with three tabs open, requests that are
 * held for long use up the browser's connections to the host.
 */

import { useSyncExternalStore } from 'react';
import type { Coded } from '../contract/messages.ts';
import type { Action, ParentView, Snapshot } from '../contract/rpc.ts';
import type { TaskPreview } from '../contract/views.ts';
import { call } from './api.ts';
import { hasOpenWork, tasksOf } from './board.ts';

const HOLD_MS = 300;
/** The pause between polls. */
const POLL_MS = { working: 10, changing: 30, idle: 400, overview: 1_000, failing: 2_000 };

interface FeedState extends Partial<Snapshot> {
  /** Why the latest poll failed. The other fields then come from the last poll that succeeded. */
  readonly error?: unknown;
}

/** An unchanged task keeps its identity, so that its row is not drawn again. */
function reusingTasks(next: ParentView, previous: ParentView | undefined): ParentView {
  const known = new Map(previous && tasksOf(previous).map((task) => [task.id, task]));
  const reuse = (task: TaskPreview): TaskPreview => {
    const old = known.get(task.id);
    return old && JSON.stringify(old) === JSON.stringify(task) ? old : task;
  };
  const { active, queue, history, earlier } = next;
  return {
    ...next,
    active: active.map(reuse),
    queue: queue.map(reuse),
    history: history.map(reuse),
    earlier: earlier.map(reuse),
  };
}

class Feed {
  readonly #parentId?: string;
  readonly #listeners = new Set<() => void>();
  #state: FeedState = {};
  #timer?: ReturnType<typeof setTimeout>;
  #round = 0;

  constructor(parentId?: string) {
    this.#parentId = parentId;
  }

  readonly getSnapshot = (): FeedState => this.#state;

  readonly subscribe = (listener: () => void): (() => void) => {
    if (this.#listeners.add(listener).size === 1) {
      document.addEventListener('visibilitychange', this.poll);
      void this.poll();
    }
    return () => {
      this.#listeners.delete(listener);
      if (this.#listeners.size === 0) document.removeEventListener('visibilitychange', this.poll);
    };
  };

  readonly poll = (): Promise<void> => this.#poll(0);

  async #poll(waitMs: number): Promise<void> {
    clearTimeout(this.#timer);
    const round = ++this.#round;
    if (document.hidden || this.#listeners.size === 0) return;
    const next = await this.#fetch(waitMs);
    if (round !== this.#round) return;
    const pace = this.#paceOf(next);
    // After a change the pause is longer, or a busy session would be drawn without a break.
    const pauseMs = POLL_MS[pace === 'working' && next !== this.#state ? 'changing' : pace];
    this.#timer = setTimeout(() => this.#poll(pace === 'working' ? HOLD_MS : 0), pauseMs);
    if (next === this.#state) return;
    this.#state = next;
    for (const listener of this.#listeners) listener();
  }

  #paceOf({ error, parents }: FeedState): keyof typeof POLL_MS {
    if (error) return 'failing';
    if (!this.#parentId) return 'overview';
    const view = parents?.[this.#parentId];
    return view?.live && hasOpenWork(view) ? 'working' : 'idle';
  }

  async #fetch(waitMs: number): Promise<FeedState> {
    const known = this.#state;
    try {
      const since = known.error ? undefined : known.seq;
      const snapshot = await call('snapshot', { parentId: this.#parentId, since, waitMs });
      if (!snapshot.parents) return known;
      const parents = Object.entries(snapshot.parents).map(([id, view]) => [
        id,
        reusingTasks(view, known.parents?.[id]),
      ]);
      return { ...snapshot, parents: Object.fromEntries(parents) };
    } catch (error) {
      return { ...known, error };
    }
  }
}

const feeds = new Map<string | undefined, Feed>();

function feedOf(parentId?: string): Feed {
  const feed = feeds.get(parentId) ?? new Feed(parentId);
  feeds.set(parentId, feed);
  return feed;
}

/** Without a parent, every current session. */
export function useFeed(parentId?: string): FeedState {
  const { subscribe, getSnapshot } = feedOf(parentId);
  return useSyncExternalStore(subscribe, getSnapshot);
}

export function useTask(parentId: string, id: string | undefined): TaskPreview | undefined {
  const { subscribe, getSnapshot } = feedOf(parentId);
  return useSyncExternalStore(subscribe, () => {
    const view = getSnapshot().parents?.[parentId];
    return view && id ? tasksOf(view).find((task) => task.id === id) : undefined;
  });
}

/** Resolves to the server's account of it, once the panel shows the outcome. */
export async function act(action: Action): Promise<Coded> {
  const { coded } = await call('act', action);
  await feedOf(action.parentId).poll();
  return coded;
}
