// Keeps every test from the developer's own keys and model servers, which `init` and `doctor` would call.
import which from 'which';
import { APIS } from '../../core/cogs/apis/registry';

for (const { variables } of Object.values(APIS)) {
  for (const name of Object.values(variables).flat()) delete process.env[name];
}
if (which.sync('ollama', { nothrow: true })) process.env.OLLAMA_HOST = 'none://in-tests';
