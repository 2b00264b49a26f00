const SECRET_FILE =
  /(?:^|\/)(?:\.env(?:rc|[._-][^/]*)?|[^/]*\.env|\.dev\.vars(?:\.[^/]*)?|\.(?:npm|pypi|net)rc|\.yarnrc\.yml|\.pgpass|\.git-credentials|\.aws\/credentials|\.?(?:[\w-]+[._-])?(?:secrets?|credentials|service.?[Aa]ccount(?:Key)?)(?:[._-][^/]*)?\.(?:json|ya?ml|toml|ini|properties))$/;
const TEMPLATE = /(?:example|sample|template|dist|schema)(?:\.\w+)?$|\.(?:[cm]?[jt]s|py)$/;

const LOCAL_SETTINGS =
  /(?:^|\/)(?:(?:config|settings)\/local(?:-\w+)?|local[._]settings|(?:\w*settings|config)[._]local|application-local)\.\w+$/;

/**
 * Settings of one machine, such as `config/local.json`, which a project ignores as it does `.env`. Claude Code's file
 * of that name lists the commands that were allowed, with whatever values the tests were given.
 */
export const isLocalSettings = (path: string) => LOCAL_SETTINGS.test(path) && !path.includes('.claude/');

/** A file that is there to hold secrets, which need have no shape to be known by. `.env.example` is none. */
export function isSecretFile(path: string): boolean {
  return SECRET_FILE.test(path) && !TEMPLATE.test(path);
}
