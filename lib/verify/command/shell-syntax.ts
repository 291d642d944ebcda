/** Reads as much of bash's grammar as it takes to find a script's statements and pipelines. */

export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface ShellCommand extends Span {
  /** The statements within a group, a loop, a branch or a function. Conditions are left out. */
  readonly body: readonly Statement[];
}

export interface Pipeline extends Span {
  /** The `&&` or `||` before it. */
  readonly operator?: string;
  readonly isNegated: boolean;
  readonly commands: readonly ShellCommand[];
}

/** Pipelines joined by `&&` and `||`. */
export interface Statement extends Span {
  readonly pipelines: readonly Pipeline[];
  readonly isBackground: boolean;
}

class Unreadable extends Error {}

const keyword = (words: string): RegExp => new RegExp(`(?:${words})(?=[\\s;&|()<>]|$)`, 'y');

const END_OF_LIST = new RegExp(
  `$|\\)|;;|;&|${keyword('then|elif|else|fi|do|done|esac|\\}').source}`,
  'y',
);
const END_OF_COMMAND = /$|[\n;|)]|&(?!>)/y;
const END_OF_WORD = /$|[ \t\n;&|)]/y;
const HERE_DOCUMENT = /<<(-?)[ \t]*((?:'[^']*'|"[^"]*"|[^\s;&|()<>])+)/y;

class Reader {
  readonly #text: string;
  #at = 0;
  /** Here-documents whose text begins after the next line break. */
  readonly #pending: { delimiter: string; isIndented: boolean }[] = [];

  constructor(text: string) {
    this.#text = text;
  }

  #sees(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.#at;
    return pattern.exec(this.#text);
  }

  #takes(pattern: RegExp): RegExpExecArray | null {
    const match = this.#sees(pattern);
    this.#at += match?.[0].length ?? 0;
    return match;
  }

  #expect(pattern: RegExp): string {
    const match = this.#takes(pattern);
    if (!match) throw new Unreadable();
    return match[0];
  }

  #skipBlanks(): void {
    this.#takes(/(?:[ \t]|\\\n)*(?:#[^\n]*)?/y);
  }

  #skipLines(): void {
    for (this.#skipBlanks(); this.#takes(/\n/y); this.#skipBlanks()) {
      for (const { delimiter, isIndented } of this.#pending.splice(0)) {
        const line = isIndented ? /\t*([^\n]*)\n?/y : /([^\n]*)\n?/y;
        while (!this.#sees(/$/y) && this.#takes(line)?.[1] !== delimiter);
      }
    }
  }

  /** Passes a character, or a whole quotation or expansion. */
  #skipPiece(isQuoted = false): void {
    if (this.#takes(/\\.|`(?:\\.|[^\\`])*`|\$\$/sy)) return;
    if (!isQuoted && this.#takes(/\$'(?:\\.|[^\\'])*'|'[^']*'/sy)) return;
    if (this.#takes(/"/y)) this.#skipPast(/"/y, true);
    else if (this.#takes(/\$\{/y)) this.#skipPast(/\}/y, isQuoted);
    else if (this.#takes(isQuoted ? /\$\((?!\()/y : /[$<>]\((?!\()/y)) this.#listUpTo(/\)/y);
    else if (!isQuoted && this.#takes(/\(/y)) this.#skipPast(/\)/y);
    else this.#expect(isQuoted ? /./sy : /[^']/y);
  }

  #skipPast(end: RegExp, isQuoted = false): void {
    while (!this.#takes(end)) this.#skipPiece(isQuoted);
  }

  /** Passes words and redirections, and returns where the last of them ends. */
  #skipWords(): number {
    let end = this.#at;
    for (this.#skipBlanks(); !this.#sees(END_OF_COMMAND); this.#skipBlanks()) {
      do {
        if (this.#takes(/<<<|&>|[<>]&|>\|/y)) continue;
        const [, dash, word] = this.#takes(HERE_DOCUMENT) ?? [];
        if (word)
          this.#pending.push({ delimiter: word.replace(/['"\\]/g, ''), isIndented: !!dash });
        else this.#skipPiece();
      } while (!this.#sees(END_OF_WORD));
      end = this.#at;
    }
    return end;
  }

  #listUpTo(end: RegExp): Statement[] {
    const statements = this.#list();
    this.#expect(end);
    return statements;
  }

  #branches(): Statement[] {
    this.#listUpTo(/then/y);
    const body = this.#list();
    const next = this.#expect(/elif|else|fi/y);
    if (next === 'fi') return body;
    return [...body, ...(next === 'elif' ? this.#branches() : this.#listUpTo(/fi/y))];
  }

  #cases(): Statement[] {
    const body: Statement[] = [];
    this.#skipPast(keyword('\\sin'));
    for (this.#skipLines(); !this.#takes(keyword('esac')); this.#skipLines()) {
      this.#takes(/\(/y);
      this.#skipPast(/\)/y);
      body.push(...this.#list());
      this.#takes(/;;&?|;&/y);
    }
    return body;
  }

  /** Passes a compound command, if one is next, and returns its body. */
  #compound(): readonly Statement[] {
    if (this.#sees(/\(\(/y)) this.#skipPiece();
    else if (this.#takes(keyword('\\[\\['))) this.#skipPast(keyword('\\s\\]\\]'));
    else if (this.#takes(/\(/y)) return this.#listUpTo(/\)/y);
    else if (this.#takes(keyword('\\{'))) return this.#listUpTo(/\}/y);
    else if (this.#takes(keyword('if'))) return this.#branches();
    else if (this.#takes(keyword('case'))) return this.#cases();
    else if (this.#takes(keyword('for|while|until'))) {
      this.#listUpTo(/do/y);
      return this.#listUpTo(/done/y);
    } else if (this.#takes(/function\s+[\w:.-]+(?:\s*\(\s*\))?|[\w:.-]+\s*\(\s*\)/y)) {
      this.#skipLines();
      return this.#compound();
    }
    return [];
  }

  #command(): ShellCommand {
    const start = this.#at;
    const body = this.#compound();
    const end = this.#skipWords();
    if (end === start) throw new Unreadable();
    return { start, end, body };
  }

  #pipeline(operator?: string): Pipeline {
    const start = this.#at;
    const isNegated = !!this.#takes(/(?:(?:!|time(?: -p)?)[ \t]+)*/y)?.[0].includes('!');
    const commands = [this.#command()];
    while (this.#takes(/\|(?!\|)&?/y)) {
      this.#skipLines();
      commands.push(this.#command());
    }
    return { start, end: commands.at(-1)?.end ?? start, operator, isNegated, commands };
  }

  #statement(): Statement {
    const start = this.#at;
    const pipelines = [this.#pipeline()];
    while (this.#sees(/&&|\|\|/y)) {
      const operator = this.#expect(/../y);
      this.#skipLines();
      pipelines.push(this.#pipeline(operator));
    }
    const isBackground = this.#takes(/&|;(?![;&])/y)?.[0] === '&';
    return { start, end: pipelines.at(-1)?.end ?? start, pipelines, isBackground };
  }

  #list(): Statement[] {
    const statements: Statement[] = [];
    for (this.#skipLines(); !this.#sees(END_OF_LIST); this.#skipLines())
      statements.push(this.#statement());
    return statements;
  }

  script(): Statement[] {
    return this.#listUpTo(/$/y);
  }
}

/** Undefined for a script with a syntax error, or with syntax that is too rare to be known here. */
export function statementsOf(script: string): Statement[] | undefined {
  try {
    return new Reader(script).script();
  } catch (error) {
    if (error instanceof Unreadable) return undefined;
    throw error;
  }
}
