// The floor: one thread that splits every file at 0x0A and parses each line.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

let parsed = 0;
for (const name of readdirSync(process.argv[2], { recursive: true }).filter((file) => file.endsWith('.jsonl'))) {
  const bytes = readFileSync(join(process.argv[2], name));
  for (let start = 0; start < bytes.length; ) {
    const newline = bytes.indexOf(0x0a, start);
    const end = newline < 0 ? bytes.length : newline;
    try {
      JSON.parse(bytes.toString('utf8', start, end));
      parsed++;
    } catch {
      // A damaged line costs the floor what it costs.
    }
    start = end + 1;
  }
}
console.log(parsed);
