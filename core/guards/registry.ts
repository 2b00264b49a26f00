import type { Guard } from '../spec/kinds';
import type { GuardContext } from './context';
import type { GuardResult } from './result';

export interface BuiltInGuard {
  check: (context: GuardContext, guard: Guard) => GuardResult | Promise<GuardResult>;
}

type Loader = () => Promise<BuiltInGuard>;

/** The code of the built-in Guards, by method and id. Each is loaded when it first runs. */
const BUILT_IN: Partial<Record<Guard['method'], Record<string, Loader>>> = {
  algorithmic: {
    'confidence-guard': () => import('./built-in/confidence'),
    'data-source-authorization-guard': () => import('./built-in/data-source-authorization'),
    'dependency-guard': () => import('./built-in/dependency'),
    'honest-pass-guard': () => import('./built-in/honest-pass'),
    'loop-guard': () => import('./built-in/loop'),
    'permission-guard': () => import('./built-in/permission'),
    'possible-secret-guard': () => import('./built-in/possible-secret'),
    'regression-guard': () => import('./built-in/regression'),
    'required-frame-guard': () => import('./built-in/required-frame'),
    'review-path-guard': () => import('./built-in/review-path'),
    'schema-guard': () => import('./built-in/schema'),
    'sensitive-data-guard': () => import('./built-in/sensitive-data'),
    'test-integrity-guard': () => import('./built-in/test-integrity'),
    'tool-use-policy-guard': () => import('./built-in/tool-use-policy'),
  },
  cog: {
    'consensus-guard': () => import('./built-in/consensus'),
  },
};

export function builtInCode({ id, method }: Guard): Loader | undefined {
  const loaders = BUILT_IN[method] ?? {};
  return Object.hasOwn(loaders, id) ? loaders[id] : undefined;
}
