import type { CogSettings } from '../settings/schema';
import type { ProviderError } from './errors';
import type { WireReply } from './validator';

/** What the user can do about a request that the server will never take as it is. */
export function adviceFor(settings: CogSettings, reply: WireReply, error?: ProviderError): string {
  const { status, headers } = reply;
  if (error?.overflow) return 'Shorten the Frames or the goal, or give the model a larger context.';
  if (error?.exhausted || status === 402 || /credit|billing/i.test(error?.message ?? '')) {
    return "Add credit, or raise the account's limit.";
  }
  if (status === 401 || status === 403 || /api.key/i.test(error?.message ?? '')) {
    return settings.key_env
      ? `Check the key in ${settings.key_env}, and that it may use this model.`
      : 'Check the key, or name the variable that holds it in `key_env`.';
  }
  if (status >= 300 && status < 400) {
    const target = headers.location?.split('?')[0] ?? 'another address';
    return `The server redirects to ${target}. If you trust it with the key, put it in \`base_url\`.`;
  }
  if (status === 404)
    return `Check \`model\` (${settings.model}) and \`base_url\`, which usually ends in /v1.`;
  return 'Check `api`, `model` and `base_url` in gatehouse.yaml.';
}
