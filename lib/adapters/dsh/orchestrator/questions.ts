/**
 * A child's question for the user stands in the panel, and the orchestrator may put it in the host's
 * dialog too. An answer in either place settles both.
 */

import { z } from 'zod';
import { userContinues } from '../../../app/user.ts';
import type { Help } from '../../../contract/records.ts';
import { keyOf, type ParentId } from '../../../contract/vocabulary.ts';
import { SHOWN } from '../../../core/limits.ts';
import { openTasks } from '../../../core/model/board.ts';
import type { Need } from '../../../core/needs.ts';
import { messageOf } from '../../../core/refusal.ts';
import { head, lines } from '../../../core/text/excerpt.ts';
import type { Bridge } from '../bridge.ts';
import { remark, textBlocks } from '../conversation/delivery.ts';
import type { ToolDefinition, ToolDispatchExecution, ToolExecutionResult } from '../host-types.ts';

const askedSchema = z.object({
  questions: z.array(z.looseObject({ id: z.string(), question: z.string() })),
});
const answeredSchema = z.object({
  answers: z.array(
    z.object({ id: z.string(), selected: z.array(z.string()), custom: z.string().optional() }),
  ),
});
type Question = z.infer<typeof askedSchema>['questions'][number];

type ToolRunContext = Parameters<ToolDefinition['execute']>[1];
type Answer = z.infer<typeof answeredSchema>['answers'][number];

const SETTLED =
  'The user has dealt with this in the Orchestration tab. Do not ask or answer it again.';

const passedOn = (ids: readonly string[]): string =>
  `The user's answer has gone to the child of ${ids.join(', ')}. Do not send it again.`;

const resultOf = (value: { answers: Answer[] }): ToolExecutionResult => ({
  isError: false,
  value,
  content: textBlocks(JSON.stringify(value)),
});

const answersIn = (value: unknown): Answer[] => answeredSchema.safeParse(value).data?.answers ?? [];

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
    const answers = answersIn(result.value);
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

  /** The host's own dispatch can be gone through only once, and only with the model's arguments. */
  async #askOnly(
    exec: ToolDispatchExecution,
    questions: readonly Question[],
  ): Promise<ToolExecutionResult> {
    try {
      const tool = this.#bridge.ctx.tools.get(exec.name, exec.agent);
      return resultOf({
        answers: answersIn(await tool?.execute({ questions }, exec as ToolRunContext)),
      });
    } catch (error) {
      return {
        isError: true,
        error: { message: messageOf(error) },
        content: textBlocks(messageOf(error)),
      };
    }
  }

  /** Wraps the host's `ask_user_question`. A question that is settled in the panel leaves the dialog. */
  async ask(
    exec: ToolDispatchExecution,
    next: () => Promise<ToolExecutionResult>,
  ): Promise<ToolExecutionResult> {
    const { questions = [] } = askedSchema.safeParse(exec.arguments).data ?? {};
    if (questions.length === 0) return next();
    const links = this.#link(questions);
    const isOwn = (question: Question): boolean => links.get(question)?.length === 0;
    const isOpen = (question: Question): boolean =>
      isOwn(question) || this.#unanswered().some(({ id }) => links.get(question)?.includes(id));
    const summary = head(
      lines(...questions.filter(isOwn).map(({ question }) => `Sisyphus asks: ${question}`)),
      SHOWN.reason,
    );
    const { signal } = exec;
    try {
      for (;;) {
        const [open, outdated] = [questions.filter(isOpen), new AbortController()];
        const settled = questions
          .filter((each) => !open.includes(each))
          .map(({ id }) => ({ id, selected: [], custom: SETTLED }));
        if (open.length === 0) return resultOf({ answers: settled });
        this.#dialog = {
          need: summary ? { key: 'dialog', summary } : undefined,
          changed: () => open.every(isOpen) || outdated.abort(),
        };
        this.#bridge.app.notifier.look(this.#id);
        exec.signal = AbortSignal.any([signal, outdated.signal]);
        const result = await (settled.length === 0 ? next() : this.#askOnly(exec, open));
        if (outdated.signal.aborted && result.isError) continue;
        const answered = this.#passOn(links, result);
        if (answered.length > 0) exec.agent?.inject(remark(this.#bridge, passedOn(answered)));
        return result.isError || settled.length === 0
          ? result
          : resultOf({ answers: [...settled, ...answersIn(result.value)] });
      }
    } finally {
      exec.signal = signal;
      this.#dialog = undefined;
      this.#bridge.app.notifier.look(this.#id);
    }
  }
}
