// Fills the page. What it shows follows from its address alone, so Back and reload work:
//   problem, function   only that one
//   show                only one kind of problem, or `attention` for all that need a person
//   search, library     the words in the two search boxes
//   sort                a column's key, after `-` for descending

const find = (selector, parent = document) => parent.querySelector(selector);
const view = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
const needsPerson = (problem) => problem.kind !== 'trusted';

// A searchable list that draws only its first items, so that its length does not matter.
class Listing {
  static PAGE = 12;

  // `field` holds the search in the address, and `only` the one item to show. `words` gives the
  // texts to search in an item, its name first.
  constructor(section, items, {field, only, render, words}) {
    Object.assign(this, {section, items, field, only, render});
    this.names = new Map(items.map((item) => [item, words(item)[0]]));
    this.texts = new Map(items.map((item) => [item, words(item).join('\n').toLowerCase()]));
    this.search = find('input', section);
    this.more = find('footer button', section);
    this.more.addEventListener('click', () => this.extend());
    this.search.addEventListener('input', () => {
      // A new search is one step back, however many keys it takes.
      const method = view()[field] ? 'replaceState' : 'pushState';
      history[method](null, '', address({...view(), [only]: '', [field]: this.search.value}));
      showView();
    });
  }

  // Shows those of `items` that the address asks for. `filter` says why some are not among them.
  show(items, filter) {
    const {[this.field]: search = '', [this.only]: only} = view();
    if (this.search.value !== search) this.search.value = search;
    const chip = find('.filter', this.section);
    chip.hidden = !only && !filter;
    chip.textContent = visible(`Only ${only ?? filter} ✕`);
    chip.href = address({...view(), [only ? this.only : 'show']: ''});
    const matches = only ? this.items.filter((item) => this.names.get(item) === only) :
                           this.searchIn(items, search.trim().toLowerCase());
    // An unchanged list keeps the pages that were opened.
    const same = matches.length === this.matches?.length;
    if (same && matches.every((item, i) => item === this.matches[i])) return;
    this.matches = matches;
    this.shown = 0;
    find('.items', this.section).replaceChildren();
    this.extend();
  }

  // An exact name comes first, then the same name in a folder.
  searchIn(items, search) {
    const words = search.split(/\s+/);
    const rank = (item) => {
      const name = this.names.get(item).toLowerCase();
      return (name === search ? 2 : 0) + (name.endsWith(`/${search}`) ? 1 : 0);
    };
    const found = items.filter((item) => words.every((w) => this.texts.get(item).includes(w)));
    return search ? found.sort((a, b) => rank(b) - rank(a)) : found;
  }

  extend() {
    const page = this.matches.slice(this.shown, this.shown + Math.max(Listing.PAGE, this.shown));
    find('.items', this.section).append(...page.map((item) => this.render(item)));
    this.shown += page.length;
    this.more.hidden = this.shown === this.matches.length;
    find('footer span', this.section).textContent = this.shown === 0 ?
        'Nothing to show.' : `${count(this.shown)} of ${count(this.matches.length)}`;
  }

  reveal() {
    this.section.focus({preventScroll: true});
    this.section.scrollIntoView();
  }
}

const problems = new Listing(find('#problems'), bank.problems, {
  field: 'search',
  only: 'problem',
  render: renderProblem,
  words: (p) => [p.id, p.description, p.kind, p.type, p.program, p.cause],
});
const library = new Listing(find('#library'), bank.library, {
  field: 'library',
  only: 'function',
  render: renderEntry,
  words: (entry) => [entry.name, entry.origin, entry.type, entry.code],
});

function showSummary() {
  const needy = bank.problems.filter(needsPerson).length;
  const total = plural(bank.problems.length, 'problem');
  document.title = `${bank.title} · levin report`;
  find('#title').append(visible(bank.title));
  const call = `${count(needy)} of ${total} ${needy === 1 ? 'needs' : 'need'} a person`;
  find('#headline').append(
      needy === 0 ? `${total}, and none needs a person.` : link({show: 'attention'}, call));
  find('#summary').textContent = [
    `${count(bank.solved)} solved`,
    plural(bank.library.length, 'library function'),
    plural(bank.sweeps, 'sweep'),
    `${formatSeconds(bank.cpu_seconds)} of CPU`,
    ...(bank.last_time ? [`last event ${formatDate(bank.last_time)}`] : []),
  ].join(' · ');
  find('#warnings').append(...bank.warnings.map((warning) => element('p', 'warning', warning)));
}

function showDiscoveries() {
  const best = bank.library.filter((entry) => entry.opened.length > 0).slice(0, 4);
  find('#discoveries').hidden = best.length === 0;
  find('#discoveries .cards').append(...best.map((entry) => renderEntry(entry, true)));
}

function showCounts({show, sort}) {
  find('#counts').replaceChildren(...bank.kinds.map((kind) => {
    const number = bank.problems.filter((problem) => problem.kind === kind).length;
    const tile =
        link({show: show === kind ? '' : kind, sort}, element('b', '', count(number)), kind);
    tile.className = number === 0 ? `${kind} none` : kind;
    tile.ariaCurrent = show === kind;
    return tile;
  }));
}

// Marks the column that `sort` names, and returns the order that it stands for.
function showSorting(sort) {
  const sign = sort.startsWith('-') ? -1 : 1;
  const key = sort.replace('-', '');
  for (const heading of document.querySelectorAll('th a')) {
    const own = heading.dataset.key;
    heading.href = address({...view(), sort: sort === own ? `-${own}` : own});
    heading.parentElement.ariaSort = own === key ? (sign > 0 ? 'ascending' : 'descending') : null;
  }
  const collator = new Intl.Collator('en', {numeric: true});
  const compare = (a, b) => typeof a === 'number' ? a - b : collator.compare(a, b);
  return (a, b) => sign * compare(a[key], b[key]);
}

function showView() {
  const {show, sort = 'urgency'} = view();
  const attention = show === 'attention';
  const wanted = (problem) => attention ? needsPerson(problem) : !show || problem.kind === show;
  showCounts(view());
  problems.show(bank.problems.filter(wanted).sort(showSorting(sort)),
                attention ? 'those that need a person' : show);
  library.show(bank.library);
}

function navigate() {
  showView();
  if (view().function) {
    library.reveal();
  } else if (view().problem || view().show) {
    problems.reveal();
  }
}

function showCharts() {
  const {points, promotions, breaks} = bank;
  const toggle = find('#logarithmic');
  const draw = () => {
    const scales = drawSteps(find('#solved-chart'), points, 'solved', toggle.checked);
    drawBreaks(find('#solved-chart'), breaks, scales);
    drawPromotions(find('#solved-chart'), promotions, scales, (name) => address({function: name}));
    drawSteps(find('#bits-chart'), points, 'bits', toggle.checked);
  };
  // Budgets double, so most of what happens in a long run happens at its very start.
  toggle.checked = points.length > 2 && points[points.length >> 1].time < points.at(-1).time / 5;
  toggle.addEventListener('change', draw);
  window.addEventListener('resize', draw);
  draw();
}

function showGraph() {
  find('#graph-note').textContent = bank.graph.note;
  bank.graph.names.forEach((name, i) => {
    const node = find(`#function${i}`);
    const attributes = {href: address({function: name}), 'aria-label': name};
    addShape(node.parentElement, 'a', attributes).append(node);
  });
}

showSummary();
showDiscoveries();
showGraph();
showCharts();
navigate();
window.addEventListener('hashchange', navigate);
// A link to the present address changes nothing, yet should still lead to its target.
document.addEventListener('click', ({target}) => {
  if (target.closest('a')?.getAttribute('href') === location.hash) navigate();
});
