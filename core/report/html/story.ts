import { joined, oneLine } from '../../text';
import { chaptersOf, type AttemptView, type RunView, type Entry } from '../../track/view';
import type { Excerpts } from '../excerpts';
import { decisionRows } from '../facts';
import { decisionLabel, describeEntry, reportedText, testsText } from '../entries';
import { STAGE_WORDS, STATE_WORDS, costText, durationText, truthText } from '../words';
import { diffBlock, outputBlock } from './changes';
import { badge, glyph, markup, sentence, type Content, type Markup } from './markup';

const LONGEST_SUMMARY = 2000;

function entryItem(entry: Entry, excerpts: Excerpts): Markup {
  const { mark, title, detail, notes } = describeEntry(entry);
  const under = notes.map(
    (note) => markup`<div class="note">${note.mark && [glyph(note.mark), ' ']}${note.text}</div>`,
  );
  const output =
    entry.type === 'tests' && entry.status !== 'passed' && outputBlock(excerpts(entry.output, 'output'));
  return markup`<li>${glyph(mark)}<div>${title} <span class="quiet">${sentence(detail)}</span>${under}${output}</div></li>`;
}

function entryList(entries: Entry[], excerpts: Excerpts): Markup {
  return markup`<ul class="entries">${entries.map((entry) => entryItem(entry, excerpts))}</ul>`;
}

function attemptBlock(attempt: AttemptView, excerpts: Excerpts): Markup {
  const { tests, cost, patch, escalation } = attempt;
  const about = joined(
    attempt.cog,
    attempt.task,
    tests && testsText(tests),
    attempt.reason,
    escalation && `escalated to ${escalation.to}`,
  );
  const skipped = attempt.entries.some((entry) => entry.type === 'guard' && entry.status === 'skipped');
  const diff = diffBlock(excerpts(patch?.diff, 'diff'));
  // A link to an element inside `details` opens it.
  return markup`<details class="attempt"><summary><b>Attempt ${attempt.attempt}</b>${badge(STATE_WORDS[attempt.state])}
<span class="about">${sentence(about)}</span>${skipped && badge({ mark: 'skipped', word: 'Guard skipped' })}
<span class="quiet">${joined(cost.calls > 0 && costText(cost), durationText(attempt.ms))}</span></summary>
<div class="inside" id="attempt-${attempt.attempt}">${patch?.summary.trim() && markup`<blockquote>${oneLine(patch.summary, LONGEST_SUMMARY)}</blockquote>`}
${entryList(attempt.entries, excerpts)}${diff}</div></details>`;
}

export function story(view: RunView, excerpts: Excerpts): Content {
  // The latest attempts are laid out first, so that in a very long run it is they that keep their diffs.
  return chaptersOf(view)
    .reverse()
    .map((chapter) =>
      Array.isArray(chapter) ? entryList(chapter, excerpts) : attemptBlock(chapter, excerpts),
    )
    .reverse();
}

export function gateTable(view: RunView): Content {
  const rows = decisionRows(view).map(({ decision, attempts }) => {
    const where = joined(
      STAGE_WORDS[decision.stage],
      attempts && `${/\D/.test(attempts) ? 'attempts' : 'attempt'} ${attempts}`,
    );
    return markup`<tr><th scope="row">${decision.gate}<div class="quiet">${where}</div></th>
<td><code>${decision.when}</code><div class="quiet">is ${truthText(decision.holds)}</div></td>
<td><code>${reportedText(decision, '\n')}</code></td><td>${badge(decisionLabel(decision))}</td></tr>`;
  });
  if (rows.length === 0) return undefined;
  const head = ['Gate', 'Condition', 'Signals', 'Action'].map((name) => markup`<th scope="col">${name}</th>`);
  return markup`<table><thead><tr>${head}</tr></thead><tbody>${rows}</tbody></table>`;
}
