export const EXIT = { yes: 0, no: 1, fault: 2, waiting: 3 } as const;
