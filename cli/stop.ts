const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** The handlers stay, so that a second Ctrl-C cannot cut a hand-over short. */
export function stopOnSignal(): AbortController {
  const stop = new AbortController();
  for (const signal of STOP_SIGNALS) process.on(signal, () => stop.abort());
  return stop;
}
