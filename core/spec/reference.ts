/** Splits `id` or `id:version`. What follows the last colon is a version only if it holds a dot. */
export function splitReference(reference: string): { id: string; version?: string } {
  const colon = reference.lastIndexOf(':');
  const version = reference.slice(colon + 1);
  return colon > 0 && version.includes('.') ? { id: reference.slice(0, colon), version } : { id: reference };
}

export function referenceId(reference: string): string {
  return splitReference(reference).id;
}
