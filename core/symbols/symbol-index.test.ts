import { expect, test } from 'vitest';
import { tempFolder } from '../../test/support/project';
import { SymbolIndex, tidySymbol } from './symbol-index';

const CASES = {
  'cart.ts': {
    source: `import { imported } from './other';
// function commented() {}
export const RATE = 'function quoted() {}', { left, right: renamed } = called();
export function tax(parameter: number) { const local = { key: 1 }; function inner() {} }
export abstract class Cart<T> { #secret = 1; static shared = () => {}; abstract weigh(): void;
  constructor(private readonly owner: string, plain: number) { this.count = 0; }
  get total() { return this.undeclared + tax(1); } }
interface Priced { price: number; quote(): void }
type Options = { strict: boolean };
enum Size { Small, Large = 2 }
namespace Shop { export class Till { open() {} } }
export const api = { get() {}, post: () => {} } as const;
export { a as alias } from './other';
export * as everything from './other';
export default function main() {}
register({ argument: 1 });`,
    defined:
      'RATE left renamed tax tax.inner Cart Cart.#secret Cart.shared Cart.weigh Cart.owner Cart.count Cart.total total Priced.price Priced.quote Options.strict Size.Small Size.Large Shop.Till.open Till.open api.get api.post alias everything main default',
    absent:
      'imported commented quoted called right parameter local key Cart.tax Cart.plain Cart.undeclared Priced.total argument a cart Cart.Total',
  },
  'gaps.ts': {
    source: `export interface Get<in out T> {\n  <K>(key: K): T\n  // another\n  <K>(): T\n  size: number\n}\nf<<T>(x: T) => T>()\n`,
    defined: 'Get Get.size',
    absent: 'f key',
  },
  'view.tsx': {
    source:
      'export const View = ({ title }: Props) => <Panel onClick={close}>function text() {title}</Panel>;',
    defined: 'View',
    absent: 'Panel Props title close text',
  },
  'old.js': {
    source: `const fs = require('fs');
function Cart() { this.items = []; }
Cart.prototype.total = function () { const sum = 0; };
Cart.empty = () => {};
exports.tax = function () {};
module.exports.RATE = 1;
module.exports = { round() {}, floor: function () {} };
class Till { drawer = 0; *each() {} }`,
    defined: 'Cart Cart.items Cart.total Cart.empty tax RATE round floor Till.drawer Till.each',
    absent: 'fs sum Cart.tax require prototype',
  },
  'cart.py': {
    source: `from other import imported, listed, same as same
__all__ = ['listed']
RATE, (LOW, HIGH) = 1, (2, 3)
try:
    def tax(parameter):
        """def documented(): pass"""
        global CACHE
        CACHE = local = called()
except ImportError:
    pass
@decorated
class Cart(Base):
    size: int
    def __init__(self):
        self.items = other.attribute = []
    async def total(self): return self.read
    class Line:
        def price(self): pass
`,
    defined:
      'listed same RATE LOW HIGH CACHE tax Cart Cart.size Cart.items Cart.total Cart.Line.price Line.price',
    absent:
      'imported parameter documented local called decorated Base attribute Cart.read Cart.tax Cart.price',
  },
  'cart.go': {
    source: `package shop
import "fmt"
const (
  Low, High = 1, 2
)
var rate = 1
type Cart[T any] struct { items, saved []T; *sync.Mutex }
type Priced interface { Price() int }
type Money = int
func (c *Cart[T]) Total(parameter int) int { var local int; return called() }
func (Till) Open() {}
func Tax() {} // func Commented() {}
`,
    defined:
      'Low High rate Cart Cart.items Cart.saved Cart.Mutex Priced.Price Money Cart.Total Till.Open Tax',
    absent: 'fmt shop parameter local called Commented Cart.Tax Till Cart.Open',
  },
  'cart.rs': {
    source: `use std::fmt::Display;
pub use other::{Thing as Alias, deep::Item};
pub const RATE: u32 = 1;
pub struct Cart<T> { items: Vec<T> }
enum Size { Small, Large { weight: u8 } }
trait Priced { type Unit; fn price(&self); }
impl<T> Cart<T> { const MAX: u8 = 9; pub fn total(&self) { let local = called("fn quoted() {}"); } }
impl<'a> Priced for &'a shop::Till { fn price(&self) {} }
mod rules { pub fn tax() {} }
macro_rules! money { () => {} }`,
    defined:
      'Alias Item RATE Cart.items Size.Small Size.Large.weight Priced.Unit Priced.price Cart.MAX Cart.total Till.price rules.tax tax money',
    absent: 'Display Thing local called quoted Cart.tax Cart.price Till',
  },
  'Cart.java': {
    source: `import java.util.List;
@Marked public class Cart extends Base {
  private int low, high = 2;
  Runnable task = new Runnable() { public void run() {} };
  public Cart(int parameter) { int local = called(); }
  int total() { return 0; }
  enum Size { SMALL; int weight() { return 1; } }
  record Line(int price) {}
  interface Priced { int RATE = 1; void quote(int amount); }
}`,
    defined:
      'Cart Cart.low Cart.high Cart.Cart Cart.total Size.SMALL Cart.Size.weight Line.price Priced.RATE Priced.quote',
    absent: 'List Marked Base parameter local called amount Cart.run Cart.weight',
  },
};

async function namesThatAre(kind, index, path, names) {
  const found = [];
  for (const name of names.split(' ')) if ((await index.lookUp(path, name)).kind === kind) found.push(name);
  return found.join(' ');
}

test.each(Object.entries(CASES))(
  'only definitions resolve in %s',
  async (path, { source, defined, absent }) => {
    for (const saved of [source, `\ufeff${source.replaceAll('\n', '\r\n')}`]) {
      const index = new SymbolIndex(tempFolder({ [path]: saved }));
      expect(await namesThatAre('defined', index, path, defined)).toBe(defined);
      expect(await namesThatAre('absent', index, path, absent)).toBe(absent);
    }
  },
);

test.each([
  {
    'index.ts': "export * from './a.js';",
    'a.ts': "export * from './index';\nexport { Cart } from './lib';",
    'lib/index.ts': 'export class Cart { total() {} }',
  },
  { 'shop/__init__.py': 'from .cart import *', 'shop/cart.py': 'class Cart:\n  def total(self): pass' },
  { 'src/lib.rs': 'mod cart;\npub use crate::cart::*;', 'src/cart.rs': 'pub struct Cart { total: u8 }' },
])('re-exports are followed: %j', async (files) => {
  const index = new SymbolIndex(tempFolder(files));
  const [path] = Object.keys(files);
  expect(await namesThatAre('defined', index, path, 'Cart Cart.total')).toBe('Cart Cart.total');
  expect(await namesThatAre('absent', index, path, 'Kart Cart.tax total')).toBe('Kart Cart.tax total');
});

test.each([
  ['a.ts', 'function tax( {', /does not parse at line 1/],
  ['a.ts', "export * from 'library';", /outside the project/],
  ['a.rs', 'lazy_static! { static ref tax: u8 = 1; }', /macro/],
  ['a.rb', 'def tax; end', /no index/],
  ['a.py', Buffer.from('def tax(): pass', 'utf16le'), /UTF-8/],
  ['a.js', `const ${'['.repeat(20_000)}a${']'.repeat(20_000)} = b;`, /nested too deeply/],
])('says when it cannot answer for %s (%#)', async (path, source, reason) => {
  const found = await new SymbolIndex(tempFolder({ [path]: source })).lookUp(path, 'tax');
  expect(found).toEqual({ kind: 'unknown', reason: expect.stringMatching(reason) });
});

test("a symbol may be written in its language's own way", () => {
  const names = [
    'Cart::total',
    '(*Cart).total',
    'Cart.prototype.total',
    'Cart#total',
    'Cart.total()',
    'Cart.total(int, String)',
    'Cart<T>::total',
    '(*Cart[K, V]).total',
    'crate::Cart::total',
  ];
  expect(tidySymbol('Cart::r#type')).toBe('Cart.r#type');
  expect(new Set(names.map(tidySymbol))).toEqual(new Set(['Cart.total']));
});
