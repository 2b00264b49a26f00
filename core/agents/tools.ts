// What a tool call may write, read from any agent's payload.
import { resolve } from 'node:path';
import type { Payload, ToolUse } from './agent';
import { replacementsIn } from './replacements';

/** These write nothing themselves. A subagent's own tools are reported. Any tool that is not known may write anything. */
const HARMLESS = [
  'Read|Grep|Glob|WebFetch|WebSearch|TodoWrite|Agent|Task|AskUserQuestion|ExitPlanMode',
  'read|grep|glob|list|webfetch|websearch|todowrite|task|question|update_plan',
  'read_file|read_many_files|list_directory|grep_search|web_fetch|invoke_agent|ask_user',
].join('|');

/** For the agents whose settings choose tools by a JavaScript pattern. */
export const WRITING_TOOLS = `^(?!(${HARMLESS})$)`;

/** Whether a tool writes nothing, not even through a subagent. */
export const onlyLooks = (name: string) => !new RegExp(WRITING_TOOLS).test(name) && !/agent|task/i.test(name);

const EDITS = /^(write|edit|delete|multiedit|notebookedit|write_file|replace|apply_patch)$/i;
/** Tools that we do not know, such as an MCP server's, but that write the file which they name. */
const OTHER_EDITS = /write|edit(?!or)|create|replace|insert/i;
const SHELLS = /^(bash|shell|powershell|run_shell_command|run_in_terminal)$/i;
const IN_BACKGROUND = /(?<![&>|])&(?![&>])|\b(nohup|setsid)\b/;
/** How Claude Code, Gemini CLI and Copilot answer for a command that took too long, or that the person sent away. */
const STILL_RUNNING = /"backgroundTaskId":"|Command moved to background|is still running after/;

/** Undefined for a tool that writes nothing. */
export function toolUseIn(payload: Payload, folder = ''): ToolUse | undefined {
  const { tool_name, tool_input, tool_use_id, tool_response, tool_result } = payload;
  const took = payload.duration_ms ?? payload.duration;
  const name = String(tool_name);
  if (!new RegExp(WRITING_TOOLS).test(name)) return undefined;
  const input = (typeof tool_input === 'object' && tool_input ? tool_input : { tool_input }) as Payload;
  const named = replacementsIn(input).map(({ word, source, replacements }) => ({
    path: resolve(folder, word),
    source: source && resolve(folder, source),
    isAlone: true,
    isInPlace: !/^write$/i.test(name) && (input.content ?? input.file_text) === undefined,
    replacements,
  }));
  const files = EDITS.test(name) ? named.map(({ path }) => path) : [];
  const hasFailed = String(payload.hook_event_name).endsWith('Failure');
  const isDetached = input.run_in_background ?? input.is_background ?? input.mode === 'async';
  const goesOn = () =>
    isDetached === true ||
    IN_BACKGROUND.test(String(input.command)) ||
    STILL_RUNNING.test(JSON.stringify([tool_response, tool_result]));
  return {
    id: tool_use_id ?? [name, tool_input],
    files: files.length > 0 ? files : undefined,
    targets: !hasFailed && (EDITS.test(name) || OTHER_EDITS.test(name)) ? named : undefined,
    folder: typeof input.dir_path === 'string' ? resolve(folder, input.dir_path) : folder,
    command: SHELLS.test(name) && typeof input.command === 'string' ? input.command : undefined,
    lingers: files.length === 0 && goesOn(),
    tookMs: typeof took === 'number' ? took : undefined,
  };
}
