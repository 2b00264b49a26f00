import assert from 'node:assert/strict';
import { test } from 'node:test';
import { discounted, shipping, subtotal } from './cart.js';

test('the subtotal counts every item', () => {
  const items = [
    { price: 250, quantity: 3 },
    { price: 1000, quantity: 1 },
  ];
  assert.equal(subtotal(items), 1750);
});

test('no discount leaves the amount as it is', () => {
  assert.equal(discounted(2000, 0), 2000);
});

test('a discount lowers the amount', () => {
  assert.equal(discounted(2000, 10), 1800);
});

test('a small order pays for shipping', () => {
  assert.equal(shipping(4999), 499);
});

test('shipping is free from 50 dollars', () => {
  assert.equal(shipping(5000), 0);
  assert.equal(shipping(9000), 0);
});
