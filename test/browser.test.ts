import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Browser, chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { transcript } from '../src/testing/index.js';
import { sandbox } from './support/cli.js';
import { CHROMIUM, has, ROOT } from './support/needs.js';

describe.skipIf(!has.browser)('in Chromium', () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: CHROMIUM });
  });
  afterAll(() => browser.close());

  /** `troubles` collects errors, dialogs, and any request but the one for the page itself. */
  async function open(path, options = {}) {
    const page = await browser.newPage({ offline: true, ...options });
    const url = pathToFileURL(path).href;
    const troubles = [];
    page.on('request', (request) => request.url() !== url && troubles.push(request.url()));
    page.on('console', (message) => troubles.push(message.text()));
    for (const event of ['pageerror', 'dialog']) page.on(event, (what) => troubles.push(String(what)));
    await page.goto(url);
    return { page, troubles };
  }
  const example = (name) => join(ROOT, 'reports', name);

  describe.each(['weekly.html', 'audit.html'])('%s', (name) => {
    test('fits a phone, and asks the network for nothing', async () => {
      const { page, troubles } = await open(example(name), { viewport: { width: 360, height: 740 } });
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
      expect(troubles).toEqual([]);
    });

    test('is dark in the dark, and light on paper', async () => {
      const { page } = await open(example(name), { colorScheme: 'dark' });
      const ink = () => page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).color)[0]));
      expect(await ink()).toBeGreaterThan(200);
      await page.emulateMedia({ media: 'print' });
      expect(await ink()).toBeLessThan(60);
    });
  });

  test('the weekly chart has a point for each week', async () => {
    const { page } = await open(example('weekly.html'));
    expect(await page.locator('.trend .dot').count()).toBe(12);
  });

  test("the audit's marks open their evidence, and its filters narrow marks and list alike", async () => {
    const { page, troubles } = await open(example('audit.html'));
    expect(await page.locator('.rail').count()).toBe(3);
    expect(await page.locator('.evidence:visible').count()).toBe(0);
    await page.locator('.mark.violated[title^="empty-probe"]').click();
    expect(await page.locator('.evidence:visible').innerText()).toContain('grep -rn "legacyClient"');
    await page.getByLabel('Rule', { exact: true }).selectOption('3');
    await page.getByRole('checkbox', { name: /^followed/ }).uncheck();
    expect([await page.locator('.finding:visible').count(), await page.locator('.mark:visible').count()]).toEqual([
      1, 1,
    ]);
    await page.getByLabel('Search the findings').fill('no such words');
    expect([await page.locator('.finding:visible').count(), troubles]).toEqual([0, []]);
  });

  test('markup in a transcript stays text', async () => {
    const markup = '</script></code><img src=x onerror=alert(1)>';
    const box = sandbox();
    await box.run([box.write('s.jsonl', transcript().bash(`git add -A # "${markup}`)), '-o', 'a.html']);
    const { page, troubles } = await open(box.path('a.html'));
    expect(await page.locator('.evidence').textContent()).toContain(markup);
    expect([await page.locator('img').count(), troubles]).toEqual([0, []]);
  });
});
