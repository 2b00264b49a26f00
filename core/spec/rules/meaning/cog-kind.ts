import { spanOf } from '../../file';
import type { MeaningRule } from '../../rule';
import { code, codes } from '../../wording';

const WAYS = ['api', 'command', 'acp'] as const;

export const cogKind: MeaningRule<'settings'> = {
  code: 'cog-kind',
  severity: 'error',
  about:
    'A Cog has exactly one of `api`, `command` and `acp`. With any `api` but `vscode`, it also has a `model`.',
  kinds: ['settings'],
  *check(file) {
    for (const [index, cog] of file.fields.cogs?.entries() ?? []) {
      const ways = WAYS.filter((way) => cog[way] !== undefined);
      if (ways.length === 0) {
        const message = `The Cog ${code(cog.id)} cannot be called. Give it \`api\` for a model, or \`command\` or \`acp\` for an agent.`;
        yield { at: spanOf(file, 'cogs', index, 'id'), message };
      } else if (ways[1]) {
        const message = `The Cog ${code(cog.id)} has ${codes(ways, 'and')}. Keep one, or make a Cog of each.`;
        yield { at: spanOf(file, 'cogs', index, ways[1]), message };
      } else if (cog.api && cog.api !== 'vscode' && cog.model === undefined) {
        yield {
          at: spanOf(file, 'cogs', index, 'api'),
          message: `The Cog ${code(cog.id)} names no model. Add \`model\`.`,
        };
      }
    }
  },
};
