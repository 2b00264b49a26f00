import type { Memento } from 'vscode';
import { oneLine } from '../../core/text';

/** A person's comment on lines of a held change. */
export interface Remark {
  path: string;
  line: number;
  endLine: number;
  /** The text of the first line. The Cog starts again from the earlier code, where line numbers differ. */
  code: string;
  text: string;
}

const KEY = 'remarks.1';

/** Remarks by the wait that they answer. They outlast a reload of the window. */
export class Remarks {
  constructor(private readonly state: Memento) {}

  on(run: string, askedAt: string): Remark[] {
    const kept = this.all[run];
    return kept?.askedAt === askedAt ? kept.remarks : [];
  }

  async set(run: string, askedAt: string, remarks: Remark[]): Promise<void> {
    const { [run]: _, ...others } = this.all;
    await this.state.update(KEY, remarks.length > 0 ? { ...others, [run]: { askedAt, remarks } } : others);
  }

  private get all(): Record<string, { askedAt: string; remarks: Remark[] }> {
    return this.state.get(KEY, {});
  }
}

/** The note of an answer: what the person typed, then their remarks in the order of the files. */
export function noteOf(typed: string | undefined, remarks: Remark[]): string | undefined {
  const onLines = remarks
    .toSorted((a, b) => a.path.localeCompare(b.path) || a.line - b.line)
    .map(({ path, line, endLine, code, text }) => {
      const quoted = code.trim() && ` (\`${oneLine(code, 120)}\`)`;
      return `${path}:${line}${endLine > line ? `-${endLine}` : ''}${quoted}: ${text}`;
    });
  return [typed?.trim(), ...onLines].filter(Boolean).join('\n') || undefined;
}
