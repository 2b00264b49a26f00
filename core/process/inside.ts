/** Set for all that Gatehouse starts: Cogs, tests and Guards. An agent among them is judged already, and its hooks do nothing. */
export const INSIDE_VARIABLE = 'GATEHOUSE_INSIDE';
