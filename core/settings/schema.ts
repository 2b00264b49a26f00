/** `gatehouse.yaml` after its defaults are filled in. */
export interface Settings {
  test?: string;
  /** JUnit XML files that the test command writes (a glob); read in preference to its output. */
  test_report?: string;
  setup?: string;
  specs: string;
  cogs: CogSettings[];
  planner?: string;
  /** The Cogs that judge for Guards of method `cog`; by default the last Cog, and all of them for consensus. */
  judges?: string[];
  frames: string[];
  gates: string[];
  op?: string;
  /** The Track, when no Op chooses one. */
  track?: string;
  gates_off: string[];
  guards: Record<string, { run: string; timeout_seconds: number }>;
  /** For each Gate, the further Guards that its `additional_validation` runs. */
  additional_validation: Record<string, string[]>;
  protect: string[];
  hosts?: string[];
  /** A command, or the URL of a webhook. */
  notify?: string;
  limits: {
    attempts: number;
    minutes: number;
    cost_usd: number;
    thrashing: number;
    test_minutes: number;
    /** How long transport faults may last before the run ends. */
    outage_minutes: number;
    store_mb: number;
  };
}

/** Exactly one of `api`, `command` and `acp` is set. */
export interface CogSettings {
  id: string;
  api?: 'openai-chat' | 'openai-responses' | 'anthropic' | 'gemini' | 'vscode';
  base_url?: string;
  model?: string;
  key_env?: string;
  price?: { input: number; output: number; cached?: number };
  context_tokens?: number;
  max_output_tokens?: number;
  /** The response header in which a gateway names the class of a fault. */
  fault_header?: string;
  command?: string;
  acp?: string;
  timeout_seconds?: number;
}
