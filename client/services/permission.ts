import { window } from 'vscode';
import type { PermissionRequest } from '../../core/cogs/types';
import { inert } from '../text';

const DETAIL_LIMIT = 2_000;

/** Modal, since the agent waits on the answer, and a toast would fold away the command that it wants to run. */
export async function askPermission({ cog, title, detail }: PermissionRequest): Promise<boolean> {
  const cut = detail.length - DETAIL_LIMIT;
  const shown =
    cut > 0 ? `${detail.slice(0, DETAIL_LIMIT)}\n… and ${cut} more characters, not shown` : detail;
  // Refuse comes first, so that an Enter meant for the editor allows nothing.
  const refuse = { title: 'Refuse' };
  const allow = { title: 'Allow Once' };
  const question = inert(`The Cog ${cog} asks for permission: ${title}`);
  return (await window.showWarningMessage(question, { modal: true, detail: shown }, refuse, allow)) === allow;
}
