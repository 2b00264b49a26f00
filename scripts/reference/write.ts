// Writes the JSON Schemas and the reference tables of the docs: `npx tsx scripts/reference/write.ts`.
import { writeFileSync } from 'node:fs';
import { generatedFiles } from './pages';

for (const [path, text] of Object.entries(generatedFiles())) writeFileSync(path, text);
