// Keeps every test from the developer's own keys and model servers, which `init` and `doctor` would call.
import which from 'which';
import { APIS } from '../../core/cogs/apis/registry';

for (const { variables } of Object.values(APIS)) {
  for (const name of Object.values(variables).flat()) delete process.env[name];
}
// No test leaves this machine, and extra certificates more than double the time that Node takes to start.
delete process.env.NODE_EXTRA_CA_CERTS;
if (which.sync('ollama', { nothrow: true })) process.env.OLLAMA_HOST = 'none://in-tests';
