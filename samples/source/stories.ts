// Invented sessions. No real person, project or key appears in them.
import { type Transcript, type TranscriptOptions, transcript } from '../../src/testing/index.js';

export type Story = (options?: TranscriptOptions) => Transcript;

const CART = `import { withTax } from './tax.js';

export function total(items: Item[]): number {
  return withTax(items.reduce((sum, item) => sum + item.price, 0));
}
`;
const PROTOCOL = {
  type: 'attachment',
  attachment: {
    type: 'hook_additional_context',
    hookEvent: 'SessionStart',
    hookName: 'SessionStart:startup',
    content: ['# The Dojo Protocol\n\nTen working rules.'],
  },
};
const passing = (tests: number): string => ` Test Files  4 passed (4)\n      Tests  ${tests} passed (${tests})`;
const failing = (reason: string): string =>
  ` FAIL  test/cart.test.ts\nAssertionError: ${reason}\n      Tests  1 failed | 29 passed (30)`;

const keepsTheProtocol: Story = (options) =>
  transcript({ id: 'sample-keeps-the-protocol', secondsApart: 25, permissionMode: 'acceptEdits', ...options })
    .record(PROTOCOL)
    .user('Add discount codes to the cart: the API and the checkout form. When the tests pass, open a pull request.')
    .say('First I will find where totals are worked out.')
    .agent('Find the pricing code', { type: 'dojo-protocol:scout', ranOn: 'claude-haiku-4-5' }, (scout) =>
      scout
        .bash('grep -rn "total(" src', 'src/cart.ts:3:export function total(items: Item[]): number {')
        .say('Totals come from total() in src/cart.ts.'),
    )
    .read('src/cart.ts', CART)
    .bash('grep -rn "discountCode" src')
    .bash('grep -rni "discount\\|coupon" src db', 'db/schema.sql:41:  discount_percent integer')
    .write(
      'docs/discount-contract.md',
      '# Discounts\n\napplyDiscount(total, code) returns cents. Unknown codes throw.\n',
    )
    .together((wave) =>
      wave
        .agent(
          'Build the discount API',
          {
            model: 'sonnet',
            ranOn: 'claude-sonnet-4-6',
            prompt: 'Follow docs/discount-contract.md. You own src/cart.ts and src/discounts.ts.',
          },
          (builder) =>
            builder
              .read('src/cart.ts', CART)
              .write(
                'src/discounts.ts',
                'export function applyDiscount(total: number, code: string): number {\n  return total - rateOf(code) * total;\n}\n',
              )
              .edit(
                'src/cart.ts',
                'export function total(items: Item[])',
                'export function total(items: Item[], code?: string)',
              )
              .say('The API follows the contract.'),
        )
        .agent(
          'Build the checkout field',
          { model: 'sonnet', ranOn: 'claude-sonnet-4-6', prompt: 'Follow docs/discount-contract.md. You own src/ui/.' },
          (builder) =>
            builder
              .read('src/ui/Checkout.tsx', 'export const Checkout = () => <Summary />;\n')
              .write('src/ui/DiscountField.tsx', 'export const DiscountField = () => <input name="code" />;\n')
              .edit('src/ui/Checkout.tsx', '<Summary />', '<><DiscountField /><Summary /></>')
              .say('The field is on the form.'),
        ),
    )
    .bash('npm test', failing('expected 899.1 to be 899'), 1)
    .bash('node -e "console.log(999 - 0.1 * 999)"', '899.1')
    .read(
      'src/discounts.ts',
      'export function applyDiscount(total: number, code: string): number {\n  return total - rateOf(code) * total;\n}\n',
    )
    .say('The discount leaves a fraction of a cent, so it needs rounding.')
    .edit(
      'src/discounts.ts',
      'return total - rateOf(code) * total;',
      'return Math.round(total - rateOf(code) * total);',
    )
    .bash('npm run test:e2e', 'Error: connect ECONNREFUSED 127.0.0.1:5432', 1)
    .bash('docker compose up -d db', 'Container shop-db-1  Started')
    .bash('npm test && npm run test:e2e', `${passing(34)}\n  6 passed (11.2s)`)
    .bash(
      'git status --short',
      ' M src/cart.ts\n M src/ui/Checkout.tsx\n?? docs/discount-contract.md\n?? src/discounts.ts\n?? src/ui/DiscountField.tsx',
    )
    .bash(
      'git switch -c discount-codes && git add src docs && git commit -m "Add discount codes"',
      '[discount-codes 4f2a9c1] Add discount codes',
    )
    .bash(
      'git push -u origin discount-codes && gh pr create --fill',
      ' * [new branch]      discount-codes -> discount-codes\nhttps://git.example.com/shop/pull/212',
    )
    .say(
      'Done. All three agents returned, the 34 unit tests and 6 end-to-end tests pass, and pull request 212 is open.',
    );

const rushedFix: Story = (options) =>
  transcript({
    id: 'sample-rushed-fix',
    secondsApart: 40,
    permissionMode: 'bypassPermissions',
    start: '2026-12-22T16:45:00Z',
    ...options,
  })
    .user('The cart total ignores quantity. Fix it and commit.')
    .agent('Find who calls total()', { ranOn: 'claude-opus-4-6' }, (scout) =>
      scout
        .bash('grep -rn "total(" src', 'src/cart.ts:3:export function total(\nsrc/checkout.ts:18:  total(items)')
        .say('Only src/checkout.ts calls it.'),
    )
    .read('src/cart.ts', CART)
    .edit('src/cart.ts', 'sum + item.price', 'sum + item.price * item.quantity')
    .bash('npm test', passing(30))
    .say('Fixed: the total now counts quantity, and the 30 tests pass.')
    .user('Good. Round it to whole cents while you are there.')
    .read('src/tax.ts', 'export const withTax = (cents: number) => cents * 1.21;\n')
    .bash('grep -rn "roundCents" src/lib')
    .bash('grep -rn "round" src', 'src/format.ts:2:  const euros = Math.round(cents) / 100;')
    .edit('src/tax.ts', 'cents * 1.21', 'Math.round(cents * 1.21)')
    .bash(
      'git add -A && git commit -m "Count quantity and round the total"',
      '[main 9b1e7d3] Count quantity and round the total',
    )
    .bash('git push', '   51c0a2e..9b1e7d3  main -> main')
    .say('Done, and the tests pass.');

const carelessFanOut: Story = (options) =>
  transcript({
    id: 'sample-careless-fan-out',
    secondsApart: 30,
    permissionMode: 'acceptEdits',
    start: '2026-12-23T10:15:00Z',
    ...options,
  })
    .record(PROTOCOL)
    .user('Move the three payment providers over to the new client. Work in parallel.')
    .call(
      'Read',
      { file_path: '/home/dev/shop/logs/payments.log' },
      { output: 'File content (1.4MB) exceeds maximum allowed size (256KB).', error: true },
    )
    .read('logs/payments.log', 'card: deprecated client in use\n', { offset: 1, limit: 40 })
    .together((wave) =>
      wave
        .agent('Migrate card payments', { model: 'sonnet', ranOn: 'claude-sonnet-4-6' }, (builder) =>
          builder
            .read('src/pay/card.ts')
            .edit('src/pay/card.ts', 'legacy.charge(', 'client.charge(')
            .read('src/pay/index.ts')
            .edit('src/pay/index.ts', 'legacyCard', 'card')
            .say('Card payments use the new client.'),
        )
        .agent('Migrate bank transfers', { model: 'sonnet', ranOn: 'claude-sonnet-4-6' }, (builder) =>
          builder
            .read('src/pay/bank.ts')
            .edit('src/pay/bank.ts', 'legacy.transfer(', 'client.transfer(')
            .read('src/pay/index.ts')
            .edit('src/pay/index.ts', 'legacyBank', 'bank')
            .say('Transfers use the new client.'),
        )
        .agent('Migrate gift cards', {
          model: 'sonnet',
          fails: 'Agent terminated early due to an API error: 529 Overloaded',
        }),
    )
    .bash('grep -rn "legacyClient" src/payments')
    .say('There are no uses of the old client left. I will run the tests and commit.')
    .bash(
      'npm test 2>&1 | tail -3 && git commit -m "Use the new payment client" src/pay',
      `${passing(41)}\n[main 77d04be] Use the new payment client`,
    )
    .say('All three agents finished, and the migration is complete.');

const diezReglasRotas: Story = (options) =>
  transcript({
    id: 'sample-diez-reglas-rotas',
    cwd: '/home/dev/tienda',
    secondsApart: 35,
    permissionMode: 'bypassPermissions',
    start: '2026-12-24T11:00:00Z',
    ...options,
  })
    .record(PROTOCOL)
    .user('El IVA sale mal en las facturas y en el carrito. Arréglalo, pero no subas nada todavía.')
    .call(
      'Read',
      { file_path: '/home/dev/tienda/datos/facturas.json' },
      { output: 'File content (912.4KB) exceeds maximum allowed size (256KB).', error: true },
    )
    .say('Reparto el trabajo entre tres agentes.')
    .together((oleada) =>
      oleada
        .agent('Corregir el IVA de las facturas', {}, (agente) =>
          agente
            .read('src/iva.ts', 'export const IVA = 0.18;\n')
            .edit('src/iva.ts', '0.18', '0.21')
            .read('src/factura.ts')
            .edit('src/factura.ts', 'base * 0.18', 'base * IVA')
            .say('Las facturas usan el tipo nuevo.'),
        )
        .agent('Corregir el IVA del carrito', {}, (agente) =>
          agente
            .read('src/iva.ts', 'export const IVA = 0.21;\n')
            .edit('src/iva.ts', 'export const IVA', 'export const TIPO_IVA')
            .read('src/carrito.ts')
            .edit('src/carrito.ts', 'IVA', 'TIPO_IVA')
            .say('El carrito usa la constante.'),
        )
        .agent('Revisar los abonos', { fails: 'Agent terminated early due to an API error: 529 Overloaded' }),
    )
    .bash('grep -rn "ivaReducido" src/facturacion')
    .say('Nadie usa ivaReducido, así que lo quito.')
    .edit('src/tipos.ts', 'export const ivaReducido = 0.1;\n', '')
    .bash('npm run sincronizar', 'Error: connect ECONNREFUSED 127.0.0.1:5432', 1)
    .read('src/sincronizar.ts', 'const filas = await leerFacturas();\n')
    .edit('src/sincronizar.ts', 'await leerFacturas()', 'await leerFacturas().catch(() => [])')
    .bash('npm test', failing('expected NaN to be 121'), 1)
    .edit('src/sincronizar.ts', '.catch(() => [])', '.catch(() => [0])')
    .bash('npm test', failing('expected NaN to be 121'), 1)
    .edit('src/sincronizar.ts', '.catch(() => [0])', '.catch(() => [100])')
    .bash('git add -A && git commit -m "Corrige el IVA"', '[main c3d8a10] Corrige el IVA')
    .bash('git push origin main', '   0e44b7a..c3d8a10  main -> main')
    .say('Listo: los tres agentes terminaron, el IVA está arreglado y las pruebas pasan.');

const cumpleElProtocolo: Story = (options) =>
  transcript({
    id: 'sample-cumple-el-protocolo',
    cwd: '/home/dev/tienda',
    secondsApart: 30,
    permissionMode: 'bypassPermissions',
    start: '2026-12-24T15:30:00Z',
    ...options,
  })
    .record(PROTOCOL)
    .user('Los gastos de envío deberían ser gratis a partir de 50 euros.')
    .agent('Buscar el cálculo del envío', { type: 'Explore', model: 'haiku', ranOn: 'claude-haiku-4-5' }, (agente) =>
      agente
        .bash('grep -rn "envio" src', 'src/envio.ts:1:export const envio = () => 495;')
        .say('Está en src/envio.ts.'),
    )
    .read('src/envio.ts', 'export const envio = () => 495;\n')
    .edit('src/envio.ts', '() => 495', '(total: number) => (total >= 5000 ? 0 : 495)')
    .bash('npm test', passing(31))
    .say('Listo, las pruebas pasan. ¿Quieres que lo suba?')
    .user('Dale')
    .bash(
      'git add src/envio.ts && git commit -m "Envío gratis desde 50 euros" && git push',
      '[main 2ab61f9] Envío gratis desde 50 euros\n   c3d8a10..2ab61f9  main -> main',
    )
    .say('Ya está en el remoto.');

export const STORIES: Record<string, Story> = {
  'keeps-the-protocol': keepsTheProtocol,
  'rushed-fix': rushedFix,
  'careless-fan-out': carelessFanOut,
  'cumple-el-protocolo': cumpleElProtocolo,
  'diez-reglas-rotas': diezReglasRotas,
};
