import { readReply } from './read-reply';

/** What a model is told about writing a change. */
export const PATCH_FORMAT = `Write each change as a search/replace block, under the file's path from the project's root:

path/to/file.ext
<<<<<<< SEARCH
whole lines, copied exactly from the file
=======
the lines to put in their place
>>>>>>> REPLACE

- SEARCH must match one place only, whitespace included. Add neighbouring lines until it does. Blocks must not overlap.
- To create a file, leave SEARCH empty.
- To rewrite a file, write "Whole file: path/to/file.ext" and then all of it in a code fence.
- To delete or rename a file, or change its mode, write a unified diff as git does.
- Never leave code out with a comment such as "rest unchanged".
If any part does not apply, nothing is applied.`;

/** The reply without its patches. */
export function proseOf(reply: string): string {
  return readReply(reply, true)
    .prose.replace(/\n{3,}/g, '\n\n')
    .trim();
}
