// Amounts are in cents.

export function subtotal(items) {
  return items.reduce((sum, { price, quantity }) => sum + price * quantity, 0);
}

export function discounted(amount, percent) {
  if (percent <= 0) return amount;
  return amount + Math.round((amount * percent) / 100);
}

export function shipping(amount) {
  return amount > 5000 ? 0 : 499;
}
