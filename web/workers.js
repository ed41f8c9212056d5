// The worker table, and the dialog with one node's labels and overcommit terms.
import {ask, messageOf} from './api.js';
import {badge, button, byId, chips, dialogById, make, meter, small} from './dom.js';
import {amount, get, outOf, share, size, time, title} from './format.js';
import {Table} from './table.js';

const MOST_LABELS = 2;

const TERMS = [
  ['capacity', 'Capacity'],
  ['margin', 'Safety margin'],
  ['reserved', 'Reserved'],
  ['systemUsage', 'System usage'],
  ['hostApplications', 'High-priority host applications'],
  ['system', 'System: the two above, or reserved if more'],
  ['hpUsage', 'High-priority usage'],
  ['hpRequests', 'High-priority requests'],
  ['hpMaxUsageRequest', 'High-priority max(request, usage)'],
  ['batch', 'Batch'],
  ['prodRequests', 'Prod requests'],
  ['unallocated', 'Unallocated'],
  ['prodReclaimable', 'Prod reclaimable'],
  ['unused', 'Unused'],
  ['mid', 'Mid'],
];

/** @type {Table<WorkerNode>} */
const workers = new Table(byId('workers'), node => `${node.name} ${node.pool}`);

/** @param {WorkerDetails['overcommit']} overcommit */
function termsTable(overcommit) {
  const columns = [{...overcommit, name: 'Node'}, ...overcommit.zones].flatMap(
      part =>
          [{name: `${part.name} CPU`, resource: 'cpu', terms: part.cpu},
           {name: `${part.name} memory`, resource: 'memory', terms: part.memory},
  ]);
  const headings = make('tr', '', make('th', '', 'Term'), ...columns.map(each => make('th', 'number', each.name)));
  const rows = TERMS.map(
      ([term, name]) => make(
          'tr', term === 'batch' || term === 'mid' ? 'result' : '', make('td', '', name),
          ...columns.map(each => make('td', 'number', amount(each.resource, each.terms[term])))));
  return make('div', 'scroll', make('table', '', make('thead', '', headings), make('tbody', '', ...rows)));
}

/** @param {WorkerDetails} details */
function describe({labels, overcommit}) {
  const {metric, source, measuredAt} = overcommit;
  const origin = measuredAt > 0 ? `From ${source}, measured ${time(measuredAt)}. ` : '';
  return [
    make('h3', '', 'Labels'),
    chips(Object.entries(labels).map(([key, value]) => `${key}=${value}`)),
    make('h3', '', 'Reclaimable for batch and mid pods'),
    make('p', 'hint', origin + (metric === 'valid' ? '' : `The metric is ${metric}, so the node offers none.`)),
    metric === 'valid' ? termsTable(overcommit) : '',
  ];
}

/** @param {string} name */
async function openNode(name) {
  byId('node-title').textContent = name;
  byId('node-body').replaceChildren(make('p', 'empty', 'Loading…'));
  dialogById('node').showModal();
  const contents = await ask('node', {name}).then(describe, error => [make('p', 'notice', messageOf(error))]);
  if (byId('node-title').textContent === name) byId('node-body').replaceChildren(...contents);
}

/**
 * @param {WorkerNode} node
 * @param {string} resource
 */
const useOf = (node, resource) => share(get(node.requests, resource), get(node.allocatable, resource));

/**
 * @param {WorkerNode} node
 * @param {string} resource
 * @param {string} suffix
 */
const useCell = (node, resource, suffix = '') =>
    [outOf(resource, get(node.requests, resource), get(node.allocatable, resource)) + suffix,
     meter(useOf(node, resource))];

/** @param {WorkerNode} node */
function acceleratorCell(node) {
  if (!node.accelerator) return '–';
  const {type, resource, stranded} = node.accelerator;
  return [...useCell(node, resource, ` ${type}`), stranded > 0 ? badge(`${stranded} stranded`, 'warning') : ''];
}

/** @param {WorkerNode} node */
function reclaimableCell({overcommit: {metric, cpu, memory}}) {
  if (metric !== 'valid') return badge(`metric ${metric}`, metric === 'missing' ? '' : 'warning');
  return [size(cpu.batch, memory.batch), small(`mid: ${size(cpu.mid, memory.mid)}`)];
}

/**
 * Shows the labels that best tell groups of nodes apart: not those on every node, nor those that repeat a column.
 * @param {Report} report
 * @param {WorkerNode} node
 */
function labelsCell(report, node) {
  /** @param {[string, number]} entry */
  const dullness = ([label, nodes]) =>
      label.endsWith(`=${node.name}`) || /nodepool=/.test(label) ? 2 : Number(nodes === report.nodes.length);
  const labels = node.labels.map(index => report.labels[index])
                     .sort((a, b) => dullness(a) - dullness(b) || a[0].length - b[0].length);
  const left = labels.splice(MOST_LABELS).length;
  return chips([...labels.map(([label]) => label), ...(left > 0 ? [`+${left}`] : [])]);
}

/** @param {WorkerNode} node */
const nameCell = node =>
    [button(node.name, () => openNode(node.name), 'link'),
     small(node.pool + (node.schedulable ? '' : ', unschedulable'))];

/**
 * @param {string} resource
 * @return {Column<WorkerNode>}
 */
const useColumn = resource =>
    ({title: title(resource), cell: node => useCell(node, resource), order: node => useOf(node, resource)});

/** @param {Report} report */
export function showWorkers(report) {
  /** @type {Column<WorkerNode>[]} */
  const columns = [
    {title: 'Node', cell: nameCell, order: node => node.name},
    useColumn('cpu'),
    useColumn('memory'),
    {
      title: 'Accelerators',
      cell: acceleratorCell,
      order: node => node.accelerator ? useOf(node, node.accelerator.resource) : -1
    },
    {title: 'Reclaimable for batch', cell: reclaimableCell, order: node => node.overcommit.cpu.batch},
    {title: 'Labels', cell: node => labelsCell(report, node), style: 'prose'},
  ];
  workers.show(
      columns, report.nodes,
      report.allNodes > 0 ? 'No node carries all of these labels.' : 'The cluster has no nodes.');
}

byId('node-close').addEventListener('click', () => dialogById('node').close());
