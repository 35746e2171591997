// Draws one problem or one function. Users' text only ever enters the page as text nodes.

const bank = JSON.parse(document.getElementById('bank').textContent);
const functionNames = new Set(bank.library.map((entry) => entry.name));
const count = (number) => number.toLocaleString('en');
const percent = (chance) => `${Math.min(Math.floor(100 * chance), 99)}%`;
const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? '' : 's'}`;

// Spells out what would not show, so that a name cannot reorder or hide the text around it.
const visible = (text) => text.replace(
    /(?![\n\t])[\p{C}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu,
    (hidden) => `\\u${hidden.codePointAt(0).toString(16).padStart(4, '0')}`);

// Children that are false or empty are skipped.
function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), {className});
  node.append(...children.filter(Boolean).map((c) => typeof c === 'string' ? visible(c) : c));
  return node;
}

// The address of a view of the page. Empty fields are left out.
function address(fields) {
  return `#${new URLSearchParams(Object.entries(fields).filter(([, value]) => value))}`;
}

function link(fields, ...children) {
  return Object.assign(element('a', '', ...children), {href: address(fields)});
}

const problemLink = (id) => link({problem: id}, id);
const functionLink = (name) => link({function: name}, name);

// A program, in which the name of each library function is a link.
function code(program) {
  const tokens = program.split(/("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[\s()]+)/);
  return element('code', '',
                 ...tokens.map((token) => functionNames.has(token) ? functionLink(token) : token));
}

// A line of links, which shows the first few until the rest are asked for.
function linkList(label, names, makeLink, few = 8) {
  const links = (some) => some.flatMap((name) => [makeLink(name), ' ']);
  const line = element('p', 'muted links', `${label} `, ...links(names.slice(0, few)));
  if (names.length > few) {
    const more = element('button', '', `and ${count(names.length - few)} more`);
    more.addEventListener('click', () => more.replaceWith(...links(names.slice(few))));
    line.append(more);
  }
  return names.length > 0 && line;
}

// A heading, and lines that each have some of: a label, a value, a program.
function renderEvidence({heading, lines}) {
  const renderLine = ({label, value, program}) => element(
      'li', '', label && `${label} `, value && element('code', 'value', value),
      value && program && ' by ', program && code(program));
  return element('div', 'evidence', element('p', 'muted', heading),
                 element('ul', '', ...lines.map(renderLine)));
}

function renderStep(step) {
  const parts = step.split('`').map((part, i) => i % 2 === 0 ? part : element('code', '', part));
  return element('p', 'step', element('strong', '', 'Next: '), ...parts);
}

function renderProblem(problem) {
  const figure = (label, text) => {
    const cell = element('td', 'number', text);
    cell.dataset.label = label;
    return cell;
  };
  return element(
      'tr', problem.kind,
      element('td', '', element('b', '', problemLink(problem.id)),
              element('p', 'muted', problem.description)),
      element('td', '', element('span', 'tag', problem.kind),
              problem.confidence !== undefined &&
                  element('p', 'muted', `${percent(problem.confidence)} sure`)),
      element('td', '', element('p', '', code(problem.program)),
              element('p', 'muted', problem.type, problem.function && ' · called as ',
                      problem.function && functionLink(problem.function)),
              problem.pinned && element('p', 'muted', 'Pinned: eval and export keep to ',
                                        code(problem.pinned)),
              problem.cause && element('p', 'cause', problem.cause),
              problem.step && renderStep(problem.step),
              ...(problem.evidence ?? []).map(renderEvidence)),
      figure('Sweeps', count(problem.level)), figure('CPU', formatSeconds(problem.cpu_seconds)));
}

const FLAWS = {
  overfit: 'Its problem fails its tests.',
  approximate: 'It misses some examples of its problem.',
  untrusted: 'It is not trusted yet.',
};

// A `brief` card leaves out who calls the function.
function renderEntry(entry, brief = false) {
  const uses = plural(entry.problems.length + entry.callers.length, 'use');
  const saving =
      entry.saved_bits >= 1 ? `, saves ${plural(Math.round(entry.saved_bits), 'bit')}` : '';
  return element(
      'article', entry.origin,
      element('div', 'bar', element('h3', '', functionLink(entry.name)),
              element('span', 'tag', entry.origin)),
      element('p', 'muted', `${entry.type} · ${uses}${saving}`),
      element('p', '', code(entry.code)),
      ...entry.values.map((line) => element('p', '', element('code', 'value', line))),
      FLAWS[entry.kind] && element('p', `cause ${entry.kind}`, FLAWS[entry.kind]),
      linkList('Learnt for:', entry.solves, problemLink),
      linkList(`Opened ${plural(entry.opened.length, 'problem')}:`, entry.opened, problemLink, 4),
      !brief && linkList('Called by problems:', entry.problems, problemLink),
      !brief && linkList('Called by functions:', entry.callers, functionLink));
}
