// Step charts over a bank's CPU time.

const MARGIN = {top: 14, right: 18, bottom: 22, left: 46};

// Round lengths of time in seconds: 1 ms to about a year.
const DURATIONS = [
  0.001, 0.01, 0.1, 0.5, 1, 2, 5, 10, 30, 60, 300, 600, 1800, 3600, 7200, 21600, 86400, 604800,
  2592000, 31536000,
];

function formatSeconds(seconds) {
  const units = [[86400, 'd'], [3600, 'h'], [60, 'min'], [1, 's']];
  const [size, unit] = units.find(([size]) => seconds >= size) ?? [0.001, 'ms'];
  if (seconds < size) return seconds === 0 ? '0' : '<1 ms';
  return `${Number((seconds / size).toFixed(unit === 'ms' ? 0 : 1))} ${unit}`;
}

function formatDate(time) {
  return new Date(time * 1000).toLocaleString('en-GB', {dateStyle: 'medium', timeStyle: 'short'});
}

function multiples(step, limit) {
  return Array.from({length: Math.floor(limit / step) + 1}, (_, i) => i * step);
}

// The ticks of an axis from 0 to a round number that is at least `highest`.
function valueTicks(highest) {
  const power = 10 ** Math.floor(Math.log10(Math.max(highest / 4, 1)));
  const step = power * [1, 2, 5, 10].find((factor) => highest <= 4 * factor * power);
  return multiples(step, Math.max(Math.ceil(highest / step), 1) * step);
}

function timeAxis(span, width, logarithmic) {
  const unit = 0.01;  // Below this, a logarithmic axis is linear.
  const scale = logarithmic ? (time) => Math.log1p(time / unit) : (time) => time;
  const length = width - MARGIN.left - MARGIN.right;
  const x = (time) => MARGIN.left + length * scale(time) / scale(span);
  const fits = (from, to) => x(to) - x(from) >= 56;
  if (!logarithmic) {
    return {x, ticks: multiples(DURATIONS.find((step) => fits(0, step)) ?? span, span)};
  }
  const ticks = [0];
  for (const time of DURATIONS) {
    if (time <= span && fits(ticks.at(-1), time)) ticks.push(time);
  }
  return {x, ticks};
}

function addShape(parent, tag, attributes, text = '') {
  const shape = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  shape.textContent = text;
  return parent.appendChild(shape);
}

// Draws `field` of each point. Returns the scales, for marks to be added.
function drawSteps(svg, points, field, logarithmic) {
  svg.replaceChildren();
  const {width, height} = svg.getBoundingClientRect();
  const span = Math.max(points.at(-1)?.time ?? 0, 0.01);
  const {x, ticks} = timeAxis(span, width, logarithmic);
  const levels = valueTicks(Math.max(0, ...points.map((point) => point[field])));
  const bottom = height - MARGIN.bottom;
  const y = (value) => bottom - (bottom - MARGIN.top) * value / levels.at(-1);

  for (const level of levels) {
    addShape(svg, 'path', {class: 'grid', d: `M${x(0)} ${y(level)}H${x(span)}`});
    addShape(svg, 'text', {x: x(0) - 6, y: y(level) + 4, 'text-anchor': 'end'},
             level.toLocaleString('en', {notation: 'compact'}));
  }
  for (const time of ticks) {
    addShape(svg, 'text', {x: x(time), y: height - 3, 'text-anchor': 'middle'},
             formatSeconds(time));
  }
  const steps = points.map((point) => `H${x(point.time)}V${y(point[field])}`).join('');
  addShape(svg, 'path', {class: 'area', d: `M${x(0)} ${y(0)}${steps}V${y(0)}Z`});
  addShape(svg, 'path', {class: 'curve', d: `M${x(0)} ${y(0)}${steps}`});
  return {x, y};
}

// Marks where work began again after a long break, with the date if there is room.
function drawBreaks(svg, breaks, {x, y}) {
  const LABEL_WIDTH = 160;
  let free = 0;
  for (const {time, date} of breaks) {
    const line = addShape(svg, 'path', {class: 'break', d: `M${x(time)} ${y(0)}V${MARGIN.top}`});
    const label = `resumed ${formatDate(date)}`;
    addShape(line, 'title', {}, label);
    const left = Math.min(x(time), svg.getBoundingClientRect().width - LABEL_WIDTH);
    if (left < free) continue;
    addShape(svg, 'text', {class: 'resumed', x: left, y: MARGIN.top - 4}, label);
    free = left + LABEL_WIDTH;
  }
}

// Marks promotions on the curve. Those that would overlap share a mark.
function drawPromotions(svg, promotions, {x, y}, addressOf) {
  const marks = new Map();
  for (const promotion of promotions) {
    const place = Math.round(x(promotion.time) / 4);
    if (!marks.has(place)) marks.set(place, {...promotion, names: []});
    marks.get(place).names.push(promotion.name);
  }
  for (const {time, solved, names} of marks.values()) {
    const d = `M${x(time)} ${y(solved) - 7}l6 11h-12Z`;
    // The library lists the same functions, so the keyboard skips these.
    const link = addShape(svg, 'a', {href: addressOf(names[0]), tabindex: -1});
    const mark = addShape(link, 'path', {class: 'promotion', d});
    const rest = names.length > 8 ? ` and ${names.length - 8} more` : '';
    addShape(mark, 'title', {}, `${formatSeconds(time)}: ${names.slice(0, 8).join(', ')}${rest}`);
  }
}
