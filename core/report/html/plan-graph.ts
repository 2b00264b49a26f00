import { countText, joined, oneLine } from '../../text';
import type { TaskView } from '../../track/view';
import { GLYPHS, TASK_WORDS } from '../words';
import { glyph, markup, type Content, type Markup } from './markup';

const NODE = { width: 250, height: 68 };
const GAP = { x: 24, y: 40 };
const PAGE_WIDTH = 900;

interface Node {
  task: TaskView;
  ancestors: Set<string>;
  row: number;
  /** Of its centre, from the middle of the graph. */
  x: number;
  y: number;
}

/** Each task sits one row under the deepest that it depends on. Tasks come in dependency order. */
function layOut(tasks: TaskView[]): Map<string, Node> {
  const nodes = new Map<string, Node>();
  const rows: Node[][] = [];
  for (const task of tasks) {
    const row = task.depends_on.reduce((deepest, id) => Math.max(deepest, (nodes.get(id)?.row ?? -1) + 1), 0);
    const ancestors = new Set(task.depends_on.flatMap((id) => [id, ...(nodes.get(id)?.ancestors ?? [])]));
    const node = { task, ancestors, row, x: 0, y: 1 + row * (NODE.height + GAP.y) };
    nodes.set(task.id, node);
    (rows[row] ??= []).push(node);
  }
  // Putting a task under what it depends on keeps most edges from crossing.
  const pull = ({ task }: Node) =>
    task.depends_on.reduce((sum, id) => sum + (nodes.get(id)?.x ?? 0), 0) / (task.depends_on.length || 1);
  for (const row of rows) {
    row.sort((a, b) => pull(a) - pull(b));
    row.forEach((node, index) => (node.x = (index - (row.length - 1) / 2) * (NODE.width + GAP.x)));
  }
  return nodes;
}

/** What a task depends on directly. An edge that a longer way already implies would only cross the others. */
function directlyAfter({ depends_on }: TaskView, nodes: Map<string, Node>): Node[] {
  const before = depends_on.flatMap((id) => nodes.get(id) ?? []);
  return before.filter(({ task }) => !before.some(({ ancestors }) => ancestors.has(task.id)));
}

function edge(from: Node, to: Node): Markup {
  const [top, bottom] = [from.y + NODE.height, to.y - 6];
  const middle = (top + bottom) / 2;
  return markup`<path class="edge" d="M${from.x} ${top}C${from.x} ${middle} ${to.x} ${middle} ${to.x} ${bottom}"/>
<path class="arrow" d="M${to.x - 4} ${bottom - 1}h8l-4 7z"/>`;
}

function box({ task, x, y }: Node): Markup {
  const { mark, word } = TASK_WORDS[task.state];
  const state = joined(word, task.attempts.length > 0 && countText(task.attempts.length, 'attempt'));
  const after = task.depends_on.length > 0 && `after ${task.depends_on.join(', ')}`;
  // An inner `svg` clips text that is wider than its count of characters suggests.
  return markup`<g class="task ${mark}"><title>${joined(task.id, task.description, after, task.reason)}</title>
<rect x="${x - NODE.width / 2}" y="${y}" width="${NODE.width}" height="${NODE.height}" rx="8"/>
<svg x="${x - NODE.width / 2 + 12}" y="${y}" width="${NODE.width - 24}" height="${NODE.height}">
<text class="name" y="20">${oneLine(task.id, 28)}</text><text y="38">${oneLine(task.description, 36)}</text>
<text class="state" y="56">${GLYPHS[mark]} ${state}</text></svg></g>`;
}

function item({ id, description, depends_on, state, reason }: TaskView): Markup {
  const { mark, word } = TASK_WORDS[state];
  const about = joined(word, depends_on.length > 0 && `after ${depends_on.join(', ')}`, reason);
  return markup`<li>${glyph(mark)}<div><b>${id}</b> ${description}<div class="note">${about}</div></div></li>`;
}

/** A graph where there is room for it, and a list where there is not. */
export function planGraph(tasks: TaskView[]): Content {
  const byId = layOut(tasks);
  const nodes = [...byId.values()];
  if (nodes.length === 0) return undefined;
  const width = 2 * Math.max(...nodes.map(({ x }) => x)) + NODE.width + 4;
  const list = markup`<ul class="entries${width <= PAGE_WIDTH && ' narrow'}">${tasks.map(item)}</ul>`;
  if (width > PAGE_WIDTH) return list;
  const height = Math.max(...nodes.map(({ y }) => y)) + NODE.height + 2;
  const edges = nodes.flatMap((node) => directlyAfter(node.task, byId).map((from) => edge(from, node)));
  return markup`<svg class="plan wide" width="${width}" viewBox="${-width / 2} 0 ${width} ${height}" role="img"
aria-label="The plan's tasks and what each depends on.">${edges}${nodes.map(box)}</svg>${list}`;
}
