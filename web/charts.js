// The two bar charts: tenants' requests, and their quotas, against what the nodes offer.
import {byId, make} from './dom.js';
import {amount, counted, get, number, percent, share, title, unitFor} from './format.js';

/**
 * @typedef {{name: string, resource: string, type?: string}} Measure A resource, or one accelerator type of it.
 * @typedef {{name: string, value: number, colour: string}} Bar
 */

const MOST_TENANTS = 10;

/** @type {Report} */
let shown;
let chosen = 'CPU';

/** @param {string} name */
const colour = name => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

/** @return {Measure[]} */
function measures() {
  const types = Object.entries(shown.accelerators).filter(([type, each]) => type !== each.resource);
  return [
    ...shown.resources.map(resource => ({name: title(resource), resource})),
    ...types.map(([type, each]) => ({name: type, resource: each.resource, type})),
  ];
}

/**
 * @param {number} capacity
 * @param {(tenant: Tenant) => number} valueOf
 * @return {Bar[]}
 */
function barsFor(capacity, valueOf) {
  const tenants = shown.tenants.map(tenant => ({name: tenant.name, value: valueOf(tenant), colour: 'soft'}))
                      .filter(bar => bar.value > 0)
                      .sort((a, b) => b.value - a.value);
  /** @param {Bar[]} bars */
  const sum = bars => bars.reduce((total, bar) => total + bar.value, 0);
  const total = sum(tenants);
  const rest = tenants.splice(MOST_TENANTS);
  if (rest.length > 0) tenants.push({name: counted(rest.length, 'other'), value: sum(rest), colour: 'soft'});
  return [
    {name: 'Cluster capacity', value: capacity, colour: 'reference'},
    {name: 'All tenants', value: total, colour: total > capacity ? 'critical' : 'accent'},
    ...tenants,
  ];
}

// Writes each bar's figure at its end, and rules a line down from the end of the first.
const annotations = {
  id: 'annotations',
  /** @param {any} chart */
  afterDatasetsDraw(chart) {
    const {ctx, chartArea} = chart;
    /** @type {{x: number, y: number}[]} */
    const ends = chart.getDatasetMeta(0).data;
    ctx.save();
    ctx.strokeStyle = colour('muted');
    ctx.setLineDash([4, 4]);
    ctx.beginPath();
    ctx.moveTo(ends[0].x, chartArea.top);
    ctx.lineTo(ends[0].x, chartArea.bottom);
    ctx.stroke();
    ctx.setLineDash([]);
    Object.assign(ctx, {font: '12px system-ui, sans-serif', textBaseline: 'middle', lineWidth: 4, lineJoin: 'round'});
    Object.assign(ctx, {fillStyle: colour('text'), strokeStyle: colour('card')});
    ends.forEach(({x, y}, index) => {
      ctx.strokeText(chart.data.datasets[0].figures[index], x + 6, y);
      ctx.fillText(chart.data.datasets[0].figures[index], x + 6, y);
    });
    ctx.restore();
  },
};

/**
 * @param {string} id
 * @param {string} subject
 * @param {string} resource
 * @param {Bar[]} bars
 * @param {number} rows Both charts are as tall as the longer.
 */
function draw(id, subject, resource, bars, rows) {
  const canvas = byId(`${id}-chart`);
  const [capacity, total] = bars;
  const unit = unitFor(resource, Math.max(capacity.value, total.value));
  const figures = bars.map(bar => amount(resource, bar.value));
  byId(`${id}-caption`).textContent =
      subject + (capacity.value > 0 ? `: ${percent(share(total.value, capacity.value))} of allocatable capacity` : '');
  canvas.setAttribute('aria-label', `${subject}. ${bars.map((bar, i) => `${bar.name} ${figures[i]}`).join('; ')}`);
  /** @type {HTMLElement} */ (canvas.parentElement).style.height = `${rows * 30 + 40}px`;
  Chart.getChart(canvas)?.destroy();
  Chart.defaults.color = colour('muted');
  Chart.defaults.font.family = 'system-ui, sans-serif';
  const dataset = {
    data: bars.map(bar => bar.value / unit.size),
    backgroundColor: bars.map(bar => colour(bar.colour)),
    borderRadius: 3,
    maxBarThickness: 20,
    minBarLength: 2,
    figures,
  };
  /** @param {number} value */
  const tick = value => number(value) + unit.suffix;
  /** @param {unknown} _ @param {number} index */
  const shortName = (_, index) => bars[index].name.replace(/^(.{23}).{2,}$/, '$1…');
  /** @param {{dataIndex: number}} item */
  const tip = ({dataIndex}) => `${figures[dataIndex]}, ${percent(share(bars[dataIndex].value, capacity.value))}`;
  new Chart(canvas, {
    type: 'bar',
    data: {labels: bars.map(bar => bar.name), datasets: [dataset]},
    plugins: [annotations],
    options: {
      indexAxis: 'y',
      animation: false,
      maintainAspectRatio: false,
      layout: {padding: {right: 64, top: 6}},
      plugins: {legend: {display: false}, tooltip: {callbacks: {label: tip}}},
      scales: {
        x: {
          beginAtZero: true,
          grid: {color: colour('line'), drawBorder: false},
          ticks: {maxTicksLimit: 6, precision: 0, callback: tick}
        },
        y: {grid: {display: false, drawBorder: false}, ticks: {autoSkip: false, callback: shortName}},
      },
    },
  });
}

function drawBoth() {
  const {name, resource, type} = measures().find(each => each.name === chosen) ?? measures()[0];
  const capacity = get(shown.allocatable, resource);
  const requests = type ? barsFor(shown.accelerators[type].allocatable, tenant => get(tenant.accelerators, type)) :
                          barsFor(capacity, tenant => get(tenant.requests, resource));
  const quotas = barsFor(capacity, tenant => get(tenant.quota, resource));
  const rows = Math.max(requests.length, quotas.length);
  draw('requests', `${name} requests`, resource, requests, rows);
  draw('quotas', `${title(resource)} quotas${type ? ', which cover every type' : ''}`, resource, quotas, rows);
}

/** @param {string} name */
function choice(name) {
  const radio = Object.assign(make('input'), {type: 'radio', name: 'measure', value: name, checked: name === chosen});
  radio.addEventListener('change', () => {
    chosen = name;
    drawBoth();
  });
  return make('label', '', radio, name);
}

/** @param {Report} report */
export function showCharts(report) {
  shown = report;
  const names = measures().map(each => each.name);
  if (!names.includes(chosen)) chosen = names[0];
  const group = byId('measures');
  if (group.textContent !== names.join('')) group.replaceChildren(...names.map(choice));
  drawBoth();
}

matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => shown && drawBoth());
