import type { ChangedFile } from '../../workspace/types';
import { classifyDiff } from '../diff-lines';
import type { Excerpt } from '../excerpts';
import { linesText } from '../words';
import { markup, type Content } from './markup';

/** What these lines say, the line that names the file has said. */
const REDUNDANT_HEADER = /^(--- |\+\+\+ |index )/;

function cutNote({ cut }: Excerpt): Content {
  return cut && markup`<p class="quiet">${cut}</p>`;
}

export function diffBlock(diff: Excerpt | undefined): Content {
  if (!diff?.text) return diff && cutNote(diff);
  const lines = classifyDiff(diff.text)
    .filter(({ kind, text }) => kind !== 'header' || !REDUNDANT_HEADER.test(text))
    .map(({ kind, text }) => {
      const shown = kind === 'file' ? (/^diff --git a\/(.*) b\/\1$/.exec(text)?.[1] ?? text) : text;
      return markup`<span class="${kind}">${shown}\n</span>`;
    });
  return markup`<pre class="diff" tabindex="0"><code>${lines}</code></pre>${cutNote(diff)}`;
}

export function outputBlock(output: Excerpt | undefined): Content {
  if (!output) return undefined;
  return markup`<details class="more"><summary>Test output</summary>${cutNote(output)}${output.text && markup`<pre tabindex="0">${output.text}</pre>`}</details>`;
}

export function changeBlock(files: ChangedFile[], diff: Excerpt | undefined): Content {
  if (files.length === 0) return undefined;
  const rows = files.map(
    (file) =>
      markup`<li><code>${file.path}</code> <span class="quiet">${file.kind} · ${linesText([file])}</span></li>`,
  );
  return markup`<ul class="files">${rows}</ul>${diffBlock(diff)}`;
}
