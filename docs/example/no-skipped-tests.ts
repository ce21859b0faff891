import { defineCheck, filePathOf, isEditTool, replacementsOf } from 'dojo-audit';

export default defineCheck({
  id: 'no-skipped-tests',
  rule: 5,
  options: { marker: '.skip(' },
  docs: { next: 'fix the test, or ask before skipping it' },
  create: ({ options, report }) => ({
    call(call) {
      if (!isEditTool(call) || !/\.(test|spec)\.\w+$/.test(filePathOf(call) ?? '')) return 'not an edit to a test file';
      const skips = replacementsOf(call).some(
        ({ before, after }) => after.includes(options.marker) && !before.includes(options.marker),
      );
      if (skips) report(call, { verdict: 'violated', enforcement: 'deny', message: 'The edit skips a test.' });
      else report(call, { verdict: 'followed', message: 'The edit skips no test.' });
    },
  }),
});
