const form = document.getElementById('filters');
const findings = [...document.querySelectorAll('.finding')];
const marks = new Map([...document.querySelectorAll('.mark')].map((mark) => [mark.hash.slice(1), mark]));

function applyFilters() {
  const choices = new FormData(form);
  const text = choices.get('text').toLowerCase();
  for (const finding of findings) {
    const { standing, rule } = finding.dataset;
    const fits = choices.getAll('standing').includes(standing) && ['', rule].includes(choices.get('rule'));
    finding.hidden = !(fits && finding.textContent.toLowerCase().includes(text));
    marks.get(finding.id)?.toggleAttribute('hidden', finding.hidden);
  }
  const shown = findings.filter((finding) => !finding.hidden).length;
  for (const session of document.querySelectorAll('.session')) {
    session.hidden = shown < findings.length && !session.querySelector('.finding:not([hidden])');
  }
  document.getElementById('shown').value = `${shown} of ${findings.length} signals`;
}

form.addEventListener('input', applyFilters);
form.addEventListener('submit', (event) => event.preventDefault());
for (const [id, mark] of marks)
  mark.addEventListener('click', () => document.getElementById(id).setAttribute('open', ''));

// Paper cannot be clicked open.
addEventListener('beforeprint', () => {
  for (const details of document.querySelectorAll('.session, .finding[data-standing="violated"]')) details.open = true;
});
applyFilters();
