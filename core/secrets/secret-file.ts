const SECRET_FILE =
  /(?:^|\/)(?:\.env(?:rc|[._-][^/]*)?|[^/]*\.env|\.dev\.vars(?:\.[^/]*)?|\.(?:npm|pypi|net)rc|\.yarnrc\.yml|\.pgpass|\.git-credentials|\.aws\/credentials|\.?(?:[\w-]+[._-])?(?:secrets?|credentials|service.?[Aa]ccount(?:Key)?)(?:[._-][^/]*)?\.(?:json|ya?ml|toml|ini|properties))$/;
const TEMPLATE = /(?:example|sample|template|dist|schema)(?:\.\w+)?$|\.(?:[cm]?[jt]s|py)$/;

/** A file that is there to hold secrets, which need have no shape to be known by. `.env.example` is none. */
export function isSecretFile(path: string): boolean {
  return SECRET_FILE.test(path) && !TEMPLATE.test(path);
}
