import { expect, test } from 'vitest';
import { readOutput } from '../testing/read';
import { unloadedDoubt } from './unloaded';

const PYTEST = `==================================== ERRORS ====================================
______________________ ERROR collecting tests/test_cart.py ______________________
tests/test_cart.py:1: in <module>
    import missing
E   ModuleNotFoundError: No module named 'missing'
=========================== short test summary info ============================
ERROR tests/test_cart.py
========================== 1 passed, 1 error in 0.05s ==========================
`;
const GO = `# shop/cart [shop/cart.test]
cart/cart_test.go:5:2: undefined: Missing
FAIL\tshop/cart [build failed]
ok  \tshop/tax\t0.002s
`;
const CHECKER = 'tests/test_cart.py:1: error: Name "x" is not defined\n';
const OUTPUTS = { PYTEST, GO, CHECKER };

test.each([
  ['PYTEST', 'shop/cart.py', 'tests/test_cart.py'],
  ['PYTEST', 'shop/tax/__init__.py', 'tests/test_cart.py'],
  ['PYTEST', 'shop/art.py', undefined],
  ['PYTEST', 'cart.md', undefined],
  ['GO', 'cart/totals.go', 'cart/cart_test.go'],
  ['GO', 'tax/cart.go', undefined],
  ['CHECKER', 'shop/cart.py', undefined],
])('after the old failure of %s, an edit of %s lacks the tests of %s', async (output, path, file) => {
  const change = {
    files: [{ path, role: 'source' }],
    after: { read: () => Promise.resolve('import missing\nfrom shop.tax import rate\n# Modern art.\n') },
  };
  const doubt = await unloadedDoubt(change, readOutput(OUTPUTS[output], '/shop', { failed: true }));
  expect(doubt?.split(': ')[1]).toBe(file && `${file}.`);
});
