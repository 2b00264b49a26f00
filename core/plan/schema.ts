import * as z from 'zod';

const MAX_TASKS = 500;

const text = z.string().regex(/\S/, 'must not be blank');
const path = text.max(1000).describe("A file's path from the project's root, with forward slashes.");
const newPath = path.regex(/[^/]$/, 'must be a file. Folders are made for the files in them');
const symbol = z.strictObject(
  { file: path, name: text.max(300).describe('`name` or `Class.member`.') },
  {
    error: (issue) =>
      issue.code === 'invalid_type' ? 'must be an object with `file` and `name`' : undefined,
  },
);
const newSymbol = symbol.extend({
  besides: z
    .optional(z.array(text))
    .describe('Leave this out. The validator lists the namesakes that do not count as it.'),
});

const task = z.strictObject({
  id: text.max(100).describe('Unique in the plan.'),
  description: text.describe('What to change and how to tell that it is done, in words. No code.'),
  depends_on: z.array(text).default([]).describe('The ids of the tasks that must be done first.'),
  files: z.array(path).default([]).describe('Files that the task reads or changes.'),
  symbols: z
    .array(symbol)
    .default([])
    .describe('Definitions that the task uses or changes, each in the file that defines it.'),
  creates: z
    .strictObject({ files: z.array(newPath).default([]), symbols: z.array(newSymbol).default([]) })
    .prefault({})
    .describe('What does not exist yet. This task and those that depend on it may name it.'),
});

export const planSchema = z.strictObject({
  tasks: z.array(task).min(1, 'a plan needs at least one task').max(MAX_TASKS),
});

export type Plan = z.output<typeof planSchema>;
export type Task = z.output<typeof task>;
export type SymbolReference = z.output<typeof symbol>;
export type NewSymbol = z.output<typeof newSymbol>;

export function planJsonSchema(): object {
  return z.toJSONSchema(planSchema, { io: 'input' });
}
