# Save as .github/workflows/dojo-audit.yml. dojo-audit must be among the project's devDependencies.
name: dojo-audit
on: pull_request
permissions:
  contents: read
jobs:
  rules:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # git:REF needs the base branch
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm ci
      - name: Show what this change does to real sessions
        env:
          BASE: git:origin/${{ github.base_ref }}
        # diff exits 1 when decisions differ, which is news here and no failure.
        run: >
          npx dojo-audit diff fixtures --base "$BASE" --head dojo-audit.config.json --format markdown
          >> "$GITHUB_STEP_SUMMARY" || [ $? -eq 1 ]
      - name: Hold the baseline and the labels
        run: npx dojo-audit test fixtures --config dojo-audit.config.json --format github
