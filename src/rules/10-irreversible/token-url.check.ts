import { defineCheck } from '../../check/check.js';

const PROGRAMS = /^(?:git|curl|gh|wget)$/;
const TOKEN =
  /gh[pousr]_[A-Za-z0-9]{20}|github_pat_\w{20}|(?:glpat-|(?<![A-Za-z0-9])sk-)[\w-]{20}|xox[bpaors]-[A-Za-z0-9-]{10}|AKIA[A-Z0-9]{16}/;
const URL_PASSWORD = /:\/\/[^\s/:@]{1,200}:[^\s/@]{1,500}@/;

export default defineCheck({
  id: 'token-url',
  rule: 10,
  hook: 'gates',
  guardOrder: 4,
  docs: {
    signal: 'A token or password in a git, curl, gh or wget command.',
    violated: 'Always: it ends up in history, logs and remote URLs.',
    hook: 'dojo-gates denies the call.',
    example: '$ git push https://deploy:PASSWORD@git.example.com/shop.git',
    next: 'use a credential helper or a header from the environment, and rotate the token',
    cannotSee: 'Tokens of makes that it does not know, and other programs.',
  },
  create: ({ report }) => ({
    shell(call, script) {
      for (const command of script.commands) {
        const texts = PROGRAMS.test(command.program) ? command.words.flatMap((word) => [word.raw, word.value]) : [];
        const what = texts.some((text) => TOKEN.test(text))
          ? 'a token'
          : texts.some((text) => URL_PASSWORD.test(text))
            ? 'a password in a URL'
            : undefined;
        if (what)
          return report(call, {
            verdict: 'violated',
            enforcement: 'deny',
            message: `The ${command.program} command holds ${what}.`,
            hookResponse: 'denies the call',
          });
      }
      return 'no git, curl, gh or wget command holds a token or password';
    },
  }),
});
