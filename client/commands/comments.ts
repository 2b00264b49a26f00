import { window, type CommentReply, type CommentThread } from 'vscode';
import { Refusal } from '../../core/faults';
import { answered, type Commands, type Gatehouse } from './command';

async function commentAtCursor({ reviews }: Gatehouse): Promise<void> {
  const editor = window.activeTextEditor;
  if (!editor || !reviews.takesRemarks(editor.document.uri))
    throw new Refusal('Put the cursor on a line of the changed side of a review first.');
  const { document, selection } = editor;
  const title = `Comment on Line ${selection.start.line + 1}`;
  const text = await answered(
    window.showInputBox({ title, prompt: 'What should change here?', ignoreFocusOut: true }),
  );
  await reviews.addRemark(document.uri, selection, text);
}

/** A comment's own buttons pass what they act on, in the place of a target. */
export const commentCommands: Commands = {
  async addComment(gatehouse, reply) {
    if (!('thread' in reply)) return commentAtCursor(gatehouse);
    const { thread, text } = reply as CommentReply;
    if (thread.range) await gatehouse.reviews.addRemark(thread.uri, thread.range, text);
    if (thread.comments.length === 0) thread.dispose();
  },
  deleteComment: ({ reviews }, thread) => reviews.removeRemark(thread as CommentThread),
};
