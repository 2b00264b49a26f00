import { chromium } from 'playwright-core';
import which from 'which';

export function launchBrowser() {
  return chromium.launch({
    executablePath: which.sync('chromium'),
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--no-first-run',
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ],
  });
}
