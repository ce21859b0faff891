// A hook spawned bare, as often as a replay runs it: node spawn-hook.mjs COMMAND TIMES
import { spawnSync } from 'node:child_process';

for (let run = 0; run < Number(process.argv[3]); run++) spawnSync('sh', ['-c', process.argv[2]], { input: '{}' });
