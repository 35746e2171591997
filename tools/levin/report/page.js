// Fills the page from the bank's data. Users' text only ever enters it as text nodes.

const bank = JSON.parse(document.getElementById('bank').textContent);
const find = (selector, parent = document) => parent.querySelector(selector);
const count = (number) => number.toLocaleString('en');
const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? '' : 's'}`;

// Children that are false or empty are skipped.
function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), {className});
  node.append(...children.filter(Boolean));
  return node;
}

function link(text, onClick) {
  const button = element('button', 'link', text);
  button.addEventListener('click', onClick);
  return button;
}

// A searchable list that draws only its first items, so that its length does not matter.
class Listing {
  static PAGE = 12;

  constructor(section, items, render, searchedText) {
    Object.assign(this, {section, items, render, allows: () => true});
    this.texts = new Map(items.map((item) => [item, searchedText(item).join('\n').toLowerCase()]));
    this.search = find('input', section);
    this.more = find('footer button', section);
    this.search.addEventListener('input', () => this.refresh());
    this.more.addEventListener('click', () => this.extend());
    this.refresh();
  }

  // Shows the items that match the search, with `first` at the top.
  refresh(first) {
    const words = this.search.value.toLowerCase().split(/\s+/);
    const matches = (item) => words.every((word) => this.texts.get(item).includes(word));
    this.matches =
        this.items.filter((item) => item !== first && this.allows(item) && matches(item));
    if (first) this.matches.unshift(first);
    this.shown = 0;
    find('.items', this.section).replaceChildren();
    this.extend();
  }

  extend() {
    const page = this.matches.slice(this.shown, this.shown + Math.max(Listing.PAGE, this.shown));
    find('.items', this.section).append(...page.map(this.render));
    this.shown += page.length;
    this.more.hidden = this.shown === this.matches.length;
    find('footer span', this.section).textContent = this.shown === 0 ?
        'Nothing to show.' : `${count(this.shown)} of ${count(this.matches.length)}`;
  }

  reveal(field, text) {
    this.search.value = text;
    this.refresh(this.items.find((item) => item[field] === text));
    this.section.scrollIntoView();
  }
}

function renderProblem(problem) {
  const figure = (label, text) => {
    const cell = element('td', 'number', text);
    cell.dataset.label = label;
    return cell;
  };
  return element(
      'tr', problem.status,
      element('td', '', element('b', '', problem.id), element('p', 'muted', problem.description)),
      element('td', '', element('span', 'tag', problem.status)),
      element('td', '', element('p', '', element('code', '', problem.program)),
              element('p', 'muted', problem.type),
              ...problem.notes.map((note) => element('p', 'note', note))),
      figure('Sweeps', count(problem.level)), figure('CPU', formatSeconds(problem.cpu_seconds)));
}

// A line of links, which shows the first few until the rest are asked for.
function renderUsers(label, names, onClick) {
  const FEW = 12;
  const links = (some) => some.map((name) => link(name, () => onClick(name)));
  const line = element('p', 'muted', `${label} `, ...links(names.slice(0, FEW)));
  if (names.length > FEW) {
    line.append(link(`and ${count(names.length - FEW)} more`,
                     ({target}) => target.replaceWith(...links(names.slice(FEW)))));
  }
  return names.length > 0 && line;
}

function renderEntry(entry) {
  const saving =
      entry.saved_bits > 0 ? `, saves ${plural(Math.round(entry.saved_bits), 'bit')}` : '';
  return element(
      'article', entry.origin,
      element('div', 'bar', element('h3', '', entry.name), element('span', 'tag', entry.origin)),
      element('p', 'muted', `${entry.type} · ${plural(entry.uses, 'use')}${saving}`),
      element('p', '', element('code', '', entry.code)),
      renderUsers('Problems:', entry.problems, (id) => problems.reveal('id', id)),
      renderUsers('Functions:', entry.callers, revealEntry));
}

const problems = new Listing(find('#problems'), bank.problems, renderProblem,
                             (p) => [p.id, p.description, p.status, p.type, p.program, ...p.notes]);
const library = new Listing(find('#library'), bank.library, renderEntry,
                            (entry) => [entry.name, entry.origin, entry.type, entry.code]);

function revealEntry(name) {
  library.reveal('name', name);
}

function showSummary() {
  document.title = `${bank.title} · levin report`;
  find('#title').textContent = bank.title;
  find('#summary').textContent = [
    plural(bank.problems.length, 'problem'),
    plural(bank.library.length, 'library function'),
    plural(bank.sweeps, 'sweep'),
    `${formatSeconds(bank.cpu_seconds)} of CPU`,
    ...(bank.last_time ? [`last event ${new Date(bank.last_time * 1000).toLocaleString()}`] : []),
  ].join(' · ');
  find('#warnings').append(...bank.warnings.map((warning) => element('p', 'warning', warning)));
}

function showCounts() {
  let chosen = null;
  problems.allows = (problem) => chosen === null || problem.status === chosen;
  for (const [status, number] of Object.entries(bank.counts)) {
    const tile = element('button', number === 0 ? `${status} none` : status,
                         element('b', '', count(number)), status);
    tile.addEventListener('click', () => {
      chosen = chosen === status ? null : status;
      for (const other of find('#counts').children) other.ariaPressed = other === tile && !!chosen;
      problems.refresh();
    });
    find('#counts').append(tile);
  }
}

function enableSorting() {
  const collator = new Intl.Collator('en', {numeric: true});
  const compare = (a, b) => typeof a === 'number' ? a - b : collator.compare(a, b);
  for (const button of document.querySelectorAll('th button')) {
    button.addEventListener('click', () => {
      const {key} = button.dataset;
      const sign = button.parentElement.ariaSort === 'ascending' ? -1 : 1;
      find('th[aria-sort]').ariaSort = null;
      button.parentElement.ariaSort = sign > 0 ? 'ascending' : 'descending';
      problems.items.sort((a, b) => sign * compare(a[key], b[key]));
      problems.refresh();
    });
  }
}

function showCharts() {
  const {history, promotions} = bank;
  const toggle = find('#logarithmic');
  const draw = () => {
    const scales = drawSteps(find('#solved-chart'), history, 'solved', toggle.checked);
    drawPromotions(find('#solved-chart'), promotions, scales, revealEntry);
    drawSteps(find('#bits-chart'), history, 'bits', toggle.checked);
  };
  // Budgets double, so most of what happens in a long run happens at its very start.
  toggle.checked =
      history.length > 2 && history[history.length >> 1].time < history.at(-1).time / 5;
  toggle.addEventListener('change', draw);
  window.addEventListener('resize', draw);
  draw();
}

function showGraph() {
  find('#graph-note').textContent = bank.graph.note;
  bank.graph.names.forEach((name, i) => {
    find(`#function${i}`).addEventListener('click', () => revealEntry(name));
  });
}

showSummary();
showCounts();
enableSorting();
showCharts();
showGraph();
