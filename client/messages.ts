import { ProgressLocation, commands, window } from 'vscode';
import { Fault, Refusal, messageOf } from '../core/faults';
import type { Target } from './target';
import { inEditorWords, inert } from './text';

export const log = window.createOutputChannel('Gatehouse', { log: true });

/** Buttons, by their titles. */
export type Offers = Record<string, () => unknown>;

const SHOW = {
  info: 'showInformationMessage',
  warning: 'showWarningMessage',
  error: 'showErrorMessage',
} as const;

/** Shows a notification, and does not wait for it: it may stay open for good. */
export function notify(level: keyof typeof SHOW, message: string, offers: Offers = {}): void {
  inBackground(async () => {
    const chosen = await window[SHOW[level]](inert(inEditorWords(message), 900), ...Object.keys(offers));
    if (chosen) await offers[chosen]?.();
  });
}

export async function confirm(question: string, detail: string, yes: string): Promise<boolean> {
  return (await window.showWarningMessage(inert(question), { modal: true, detail }, yes)) === yes;
}

export function showFailure(error: unknown): void {
  const message = messageOf(error);
  const expected = error instanceof Refusal || error instanceof Fault;
  log.error(error instanceof Error && !expected ? error : message);
  // A notification shows one line, so the log has the rest of a longer message.
  const details = !expected || message.includes('\n');
  notify(
    error instanceof Refusal ? 'warning' : 'error',
    message,
    details ? { 'Show Log': () => log.show() } : {},
  );
}

/** Starts work that nobody awaits, so that its failure is still seen. */
export function inBackground(work: () => unknown): void {
  Promise.resolve().then(work).catch(showFailure);
}

/** Shows a spinner in the status bar while the work goes on. */
export function busy<T>(title: string, work: () => Promise<T>): Thenable<T> {
  return window.withProgress({ location: ProgressLocation.Window, title }, work);
}

/** For work that is tried again soon, and whose failure is not worth a notification. */
export function logFailure(error: unknown): void {
  log.error(String(error));
}

/** What a button does that runs one of our commands. */
export function onClick(command: string, target?: Target): () => unknown {
  return () => commands.executeCommand(`gatehouse.${command}`, target);
}
