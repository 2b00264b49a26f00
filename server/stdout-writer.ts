import type { Message, MessageWriter } from 'vscode-languageserver';
import { AbstractMessageWriter } from './protocol';

/**
 * Sends each message at once, in one write. The library's writer waits for the next turn of the event loop, behind
 * any background work, and wakes the editor twice: for the header and for the body.
 */
export class StdoutWriter extends AbstractMessageWriter implements MessageWriter {
  constructor() {
    super();
    process.stdout.on('error', (error) => this.fireError(error)).on('close', () => this.fireClose());
  }

  write(message: Message): Promise<void> {
    const body = JSON.stringify(message);
    process.stdout.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
    return Promise.resolve();
  }

  end(): void {
    process.stdout.end();
  }
}
