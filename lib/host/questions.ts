/**
 * A child's question for the user stands in the panel, and the orchestrator may put it in the host's
 * dialog too. An answer in either place settles both.
 */

import { z } from 'zod';
import { userContinues } from '../app/user.ts';
import type { Help } from '../contract/records.ts';
import type { ParentId } from '../contract/vocabulary.ts';
import { keyOf } from '../contract/vocabulary.ts';
import { SHOWN } from '../core/limits.ts';
import { openTasks } from '../core/model/board.ts';
import type { Need } from '../core/needs.ts';
import { head, lines } from '../core/text/excerpt.ts';
import type { Bridge } from './bridge.ts';
import { remark, textBlocks } from './delivery.ts';
import type { ToolDispatchExecution, ToolExecutionResult } from './host-types.ts';

const askedSchema = z.object({
  questions: z.array(z.object({ id: z.string(), question: z.string() })),
});
const answeredSchema = z.object({
  answers: z.array(
    z.object({ id: z.string(), selected: z.array(z.string()), custom: z.string().optional() }),
  ),
});
type Question = z.infer<typeof askedSchema>['questions'][number];

const SETTLED =
  'The user has dealt with this in the Orchestration tab. Do not ask or answer it again.';

const passedOn = (ids: readonly string[]): string =>
  `The user's answer has gone to the child of ${ids.join(', ')}. Do not send it again.`;

function settledElsewhere(questions: readonly Question[]): ToolExecutionResult {
  const value = { answers: questions.map(({ id }) => ({ id, selected: [], custom: SETTLED })) };
  return { isError: false, value, content: textBlocks(JSON.stringify(value)) };
}

export class Questions {
  readonly #bridge: Bridge;
  readonly #id: ParentId;
  /** The help requests that the orchestrator has been told of in this turn. */
  readonly #heard = new Set<string>();
  /** All that waited for an answer when its latest step began. */
  #known: readonly string[] = [];
  #dialog?: { readonly need?: Need; readonly changed: () => void };

  constructor(bridge: Bridge, id: ParentId) {
    this.#bridge = bridge;
    this.#id = id;
  }

  /** `need` is given unless the dialog only repeats what children have asked. */
  get dialog(): { readonly need?: Need } | undefined {
    return this.#dialog;
  }

  #unanswered(): Help[] {
    const board = this.#bridge.app.boards.held(this.#id);
    return (board ? openTasks(board) : []).flatMap(({ help }) =>
      help?.isAwaited && !help.helperId ? [help] : [],
    );
  }

  stepBegins({ isNewTurn, news = '' }: { isNewTurn: boolean; news?: string }): void {
    if (isNewTurn) this.#heard.clear();
    const open = this.#unanswered();
    this.#known = open.map(({ id }) => id);
    for (const { id, intent } of open)
      if (intent === 'ask_user' && news.includes(`<need_help id="${id}"`)) this.#heard.add(id);
  }

  changed(): void {
    this.#dialog?.changed();
  }

  /**
   * The requests that each question stands for. The orchestrator is told to give it the request's id.
   * Where it has given none, its questions are taken for those that it has just been sent.
   */
  #link(questions: readonly Question[]): Map<Question, readonly string[]> {
    const named = (question: Question): string[] =>
      this.#known.filter((id) => id === keyOf(question.id));
    const heard = this.#known.filter((id) => this.#heard.has(id));
    const usesIds = questions.some((question) => named(question).length > 0);
    return new Map(questions.map((question) => [question, usesIds ? named(question) : heard]));
  }

  /** With the question, since the orchestrator has put it in its own words. Returns the ids of those answered. */
  #passOn(links: ReadonlyMap<Question, readonly string[]>, result: ToolExecutionResult): string[] {
    const answered: string[] = [];
    const { answers = [] } = answeredSchema.safeParse(result.value).data ?? {};
    for (const { id } of this.#unanswered()) {
      const pairs = [...links].flatMap(([asked, ids]) => {
        const { selected = [], custom = '' } =
          answers.find((answer) => answer.id === asked.id) ?? {};
        const text = lines(...selected, custom.trim());
        return ids.length === 1 && ids[0] === id && text
          ? [`${text}\n(Asked as: ${asked.question})`]
          : [];
      });
      if (pairs.length === 0) continue;
      answered.push(id);
      void this.#bridge.app.boards.report(this.#id, (draft) =>
        userContinues(draft, id, lines(...pairs)),
      );
    }
    return answered;
  }

  /** Wraps the host's `ask_user_question`. */
  async ask(
    exec: ToolDispatchExecution,
    next: () => Promise<ToolExecutionResult>,
  ): Promise<ToolExecutionResult> {
    const { questions = [] } = askedSchema.safeParse(exec.arguments).data ?? {};
    const links = this.#link(questions);
    const own = questions.filter((question) => links.get(question)?.length === 0);
    const linked = [...links.values()].flat();
    const isMoot = (): boolean =>
      linked.length > 0 &&
      own.length === 0 &&
      !this.#unanswered().some(({ id }) => linked.includes(id));
    if (isMoot()) return settledElsewhere(questions);
    const [moot, { signal }] = [new AbortController(), exec];
    const summary = head(
      lines(...own.map(({ question }) => `Sisyphus asks: ${question}`)),
      SHOWN.reason,
    );
    this.#dialog = {
      need: summary ? { key: 'dialog', summary } : undefined,
      changed: () => isMoot() && moot.abort(),
    };
    this.#bridge.app.notifier.look(this.#id);
    exec.signal = AbortSignal.any([signal, moot.signal]);
    try {
      const result = await next();
      if (moot.signal.aborted && result.isError) return settledElsewhere(questions);
      const answered = this.#passOn(links, result);
      if (answered.length > 0) exec.agent?.inject(remark(this.#bridge, passedOn(answered)));
      return result;
    } finally {
      exec.signal = signal;
      this.#dialog = undefined;
      this.#bridge.app.notifier.look(this.#id);
    }
  }
}
