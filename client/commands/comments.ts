import { window, type CommentReply, type CommentThread } from 'vscode';
import { Refusal } from '../../core/faults';
import type { Gatehouse } from '../gatehouse';
import type { Commands } from './command';
import { askText } from './pick';

async function commentAtCursor({ reviews }: Gatehouse): Promise<void> {
  const editor = window.activeTextEditor;
  if (!editor || !reviews.takesRemarks(editor.document.uri))
    throw new Refusal('Put the cursor on a line of the changed side of a review first.');
  const { document, selection } = editor;
  const text = await askText(`Comment on Line ${selection.start.line + 1}`, 'What should change here?');
  await reviews.addRemark(document.uri, selection, text);
}

/** A comment's own buttons pass their reply or thread, where other commands get a target. */
export const commentCommands: Commands = {
  async addComment(gatehouse, reply) {
    if (!('thread' in reply)) return commentAtCursor(gatehouse);
    const { thread, text } = reply as CommentReply;
    if (thread.range) await gatehouse.reviews.addRemark(thread.uri, thread.range, text);
    if (thread.comments.length === 0) thread.dispose();
  },
  deleteComment: ({ reviews }, thread) => reviews.removeRemark(thread as CommentThread),
};
