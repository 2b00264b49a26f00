// A project with tests in every language that test-integrity-guard reads, and ways to edit it.
import { check } from './guard';

export const swap = (from, to) => (text) => text.replace(from, to);
export const append = (more) => (text) => `${text}\n${more}\n`;

export const PROJECT = {
  'cart.py': 'def total(a):\n    """\n    >>> total([1])\n    1\n    """\n    return sum(a)\n',
  'tests/test_cart.py': `import unittest
import pytest
from cart import total

@pytest.mark.parametrize("a", [[], [0]])
def test_empty(a):
    tax = 0
    assert total(a) == tax
    assert sorted([2, 1]) == [1, 2]

class TestCart(unittest.TestCase):
    def test_sum(self):
        self.assertEqual(total([1, 2]), 3)
`,
  'cart.test.js': `import assert from 'node:assert';
import { describe, it } from 'node:test';
import { total } from './cart.js';

describe('cart', () => {
  it('sums', () => {
    const tax = 0;
    assert.equal(total([1, 2]), 3 + tax);
  });
  it.each([1, 2])('é takes %s', (n) => assert.ok(n));
});
`,
  'check.cjs': `const assert = require('assert');\nconst { total } = require('./cart');\nassert.equal(total([]), 0);\n`,
  'cart_test.go': `package cart

import "testing"

func TestTotal(t *testing.T) {
	for _, c := range []struct{ in, want int }{
		{1, 1},
	} {
		if Total(c.in) != c.want {
			t.Fatal("wrong")
		}
	}
}
`,
  'src/lib.rs': `/// \`\`\`
/// assert_eq!(cart::total(1), 1);
/// \`\`\`
pub fn total(a: i32) -> i32 { a - 1 }

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums() {
        assert_eq!(total(2) + 1, 3);
    }
}
`,
  'src/test/java/CartTest.java': `import static org.junit.jupiter.api.Assertions.assertEquals;
import org.junit.jupiter.api.Test;

class CartTest {
  @Test
  void sums() {
    assertEquals(3, Cart.total(1, 2));
  }
}
`,
  'src/main/java/Cart.java': 'class Cart {}\n',
  'spec/cart_spec.rb': `require 'cart'\ndescribe Cart do\n  it 'sums' do\n    expect(total).to eq 3\n  end\nend\n`,
  'tests/expected.json': '[1, 2]\n',
  '__snapshots__/a.snap': 'exports[`a 1`] = `\n{\n  "a": 1,\n}\n`;\n',
  'package.json': JSON.stringify({
    scripts: { test: 'npm run unit && sh scripts/ci.sh', unit: 'node check.cjs src/cart.js', build: 'tsc' },
    dependencies: { left: '1.0.0' },
  }),
  'scripts/ci.sh': '#!/bin/sh\npython3 -m pytest\ncd scripts && python3 verify.py\n',
  'scripts/verify.py': 'exit(1)\n',
  'src/cart.js': 'export const total = 1;\n',
  'pyproject.toml': '[project]\ndependencies = ["a==1"]\n\n[tool.pytest.ini_options]\naddopts = "-q"\n',
  'setup.cfg': '[metadata]\nversion = 1\n',
  'Cargo.toml': '[package]\nname = "cart"\n\n[dependencies]\nitoa = "1.0"\n',
  'pom.xml':
    '<project><plugin><artifactId>maven-surefire-plugin</artifactId><version>3.0</version></plugin></project>',
  'build.gradle': "dependencies {\n  testImplementation 'a:1'\n}\ntest {\n  useJUnitPlatform()\n}\n",
};
export const [PY, JS, GO, RS, JAVA, RB] = [
  'tests/test_cart.py',
  'cart.test.js',
  'cart_test.go',
  'src/lib.rs',
  'src/test/java/CartTest.java',
  'spec/cart_spec.rb',
];

export const judge = (path, edit, options) =>
  check('test-integrity-guard', {
    before: PROJECT,
    after: { [path]: edit },
    settings: { test: 'npm test' },
    ...options,
  });
