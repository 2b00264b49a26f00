import { expect, test } from 'vitest';
import { project } from '../../test/support/project';
import { dependentsOf } from './dependents';

const npm = (name, ...needs) =>
  JSON.stringify({ name, dependencies: Object.fromEntries(needs.map((need) => [need, '*'])) });

test('the packages that are built on a changed one are found in each ecosystem', async () => {
  const { root } = project({
    'js/core/package.json': `\ufeff${npm('@shop/core', '@shop/app')}`,
    'js/cart/package.json': npm('@shop/cart', '@shop/core'),
    'js/app/package.json': npm('@shop/app', '@shop/cart'),
    'js/alone/package.json': npm('alone', 'shop-core'),
    'js/broken/package.json': '{',
    'examples/one/package.json': npm('one', '@shop/core'),
    'py/core/pyproject.toml': '[project]\r\nname = "Shop_Core"\r\n',
    'py/api/pyproject.toml': '[project]\nname = "api"\ndependencies = ["shop-core>=1"]\n',
    'rs/core/Cargo.toml': '[package]\nname = "shop"\n',
    'rs/cli/Cargo.toml': '[package]\nname = "cli"\n[dependencies]\nshop = { path = "../core" }\n',
    'go/core/go.mod': 'module example.com/core\n',
    'go/api/go.mod':
      'module example.com/api\nrequire example.com/core v0.0.0\nreplace example.com/core => ../core\n',
    'go/contrib/go.mod': 'module example.com/contrib\nrequire example.com/core v1.0.0\n',
  });
  const of = (...paths) => dependentsOf(root, paths);
  expect(await of('js/core/src/a.js')).toEqual(['js/cart/package.json', 'js/app/package.json']);
  expect(await of('py/core/a.py', 'rs/core/src/lib.rs', 'go/core/a.go')).toEqual([
    'py/api/pyproject.toml',
    'rs/cli/Cargo.toml',
    'go/api/go.mod',
  ]);
  expect(await of('js/alone/a.js', 'notes/a.js')).toEqual([]);
  const renamed = { manifest: 'js/base/package.json', name: 'shop-core' };
  expect(await dependentsOf(root, [], [renamed])).toEqual(['js/alone/package.json']);
});
