// Names expire, so none is kept here: a model is chosen from its server's own list, by the kind of its name.
import type { ListedModel } from './apis/api';

const NOT_FOR_TEXT =
  /embed|rerank|tts|whisper|audio|realtime|transcribe|image|dall-e|sora|veo|moderation|guard|search|live|robotics|computer-use|utility|[-:]base\b/i;
/** Those known to keep to a patch format, in the order of choice where a gateway serves several. */
const FAMILIES = [
  /sonnet/i,
  /gpt-(?!oss|35)\d/i,
  /gemini-\d.*flash/i,
  /claude|gemini-\d/i,
  /cod(?:e|er|ex)|devstral/i,
];
/** The smallest of a family, its dearest, and those made for something else. */
const OFF_THE_MIDDLE =
  /nano|lite|luna|haiku|opus|fable|mythos|-pro\b|-sol\b|-max\b|chat|codex|cyber|turbo|-exp\b/i;
/** Weights may take this share of the memory. The context and the tests need the rest. */
const MEMORY_SHARE = 0.6;

/** `4.5` of `claude-sonnet-4-5-20250929`, as a number that sorts. */
function versionOf(id: string): number {
  const [, major = 0, minor = 0] = /(?<!\d)(\d{1,2})(?:[.-](\d{1,2})(?![\db]))?(?![\db])/i.exec(id) ?? [];
  return Number(major) * 100 + Number(minor);
}

/** The lower, the better, and the first number that differs decides. */
function rankOf({ id, bytes }: ListedModel, memory: number): number[] {
  const family = [...FAMILIES, /^/].findIndex((pattern) => pattern.test(id));
  if (bytes !== undefined) return bytes > memory * MEMORY_SHARE ? [1, bytes] : [0, family, -bytes];
  return [
    OFF_THE_MIDDLE.test(id),
    family,
    -versionOf(id),
    /preview/.test(id),
    !/-mini\b/.test(id),
    id.length,
  ].map(Number);
}

/** A hosted family's newest model of the middle size. Of local ones, the largest that fits, one for code first. */
export function chooseModel<Model extends ListedModel>(
  models: Model[],
  memory = Infinity,
): Model | undefined {
  return models
    .filter(({ id, unfit }) => !unfit && !NOT_FOR_TEXT.test(id))
    .map((model) => ({ model, rank: rankOf(model, memory) }))
    .sort((a, b) => a.rank.map((value, at) => value - (b.rank[at] ?? 0)).find(Boolean) ?? 0)[0]?.model;
}
