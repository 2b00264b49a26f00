import { createParser } from 'eventsource-parser';
import { parseJson } from '../json';

export interface Payloads {
  /** `other` is neither JSON nor events: a web page, say. */
  form: 'json' | 'stream' | 'other';
  payloads: unknown[];
  /** Part of the reply could not be read, so its text may have a hole. */
  garbled: boolean;
}

/** The JSON values in a body. The body tells its form, since servers mislabel their content type. */
export function payloadsOf(body: string): Payloads {
  const start = body.trimStart();
  if (/^[[{]/.test(start)) {
    const json = parseJson(start);
    const lines = json === undefined ? start.trimEnd().split(/\n\s*/).map(parseJson) : [];
    // Ollama streams one JSON value a line.
    if (lines[0] !== undefined) return streamOf(lines);
    return { form: 'json', payloads: Array.isArray(json) ? json : [json], garbled: json === undefined };
  }
  if (start === '' || /^(?:data|event|id|retry|error)?:/m.test(start.slice(0, 200))) return eventsOf(start);
  return { form: 'other', payloads: [], garbled: false };
}

function eventsOf(body: string): Payloads {
  const payloads: unknown[] = [];
  const addError = (data: string) => {
    const error = parseJson(data) ?? data;
    payloads.push(typeof error === 'object' && 'error' in error ? error : { error });
  };
  createParser({
    onEvent({ event, data }) {
      if (event === 'error') addError(data);
      else if (event !== 'ping' && !['', '[DONE]'].includes(data.trim())) payloads.push(parseJson(data));
    },
    // Older llama.cpp servers send a field named `error`.
    onError: ({ field, value }) => field === 'error' && addError(value ?? ''),
  }).feed(`${body}\n\n`);
  return streamOf(payloads);
}

/** Half an event at the very end is ignored: the stream was cut, and is rejected for its missing stop reason. */
function streamOf(payloads: unknown[]): Payloads {
  return { form: 'stream', payloads, garbled: payloads.slice(0, -1).includes(undefined) };
}
