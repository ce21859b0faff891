import { defineConfig } from 'vite';

const ENTRIES = ['index', 'testing/index', 'cli/main', 'store/job', 'replay/external/runner'];

// Node takes most of a millisecond to load each module, so the source is joined into a few. Dependencies stay outside.
export default defineConfig({
  logLevel: 'warn',
  build: {
    ssr: true,
    target: 'node20',
    rolldownOptions: {
      input: Object.fromEntries(ENTRIES.map((name) => [name, `src/${name}.ts`])),
      output: {
        // Two folders deep, as src/support/package.ts is.
        chunkFileNames: 'chunks/[name].js',
        // Each group takes with it what it imports.
        codeSplitting: {
          groups: [
            {
              name: 'reading',
              test: /src[\\/](?:(?:support|transcript|check)[\\/]|rules[\\/]protocol|render[\\/]blocks)/,
              priority: 1,
            },
            { name: 'auditing', test: /src[\\/](?:store|render)[\\/]audit\.ts$|config-file\.ts$/ },
          ],
        },
      },
    },
  },
});
