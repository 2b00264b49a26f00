import { readReply } from './read-reply';

/** What a model is told about writing a change. */
export const PATCH_FORMAT = `Write each change as a block under the file's path from the project's root:

path/to/file.ext
<<<<<<< SEARCH
whole lines, copied exactly, that match one place only
=======
their replacement, with no code left out
>>>>>>> REPLACE

Blocks must not overlap. An empty SEARCH creates a file. To rewrite one, write "Whole file: PATH" and a code fence. To delete, rename or chmod one, write a git diff.`;

/** The reply without its patches. */
export function proseOf(reply: string): string {
  return readReply(reply, true)
    .prose.replace(/\n{3,}/g, '\n\n')
    .trim();
}
