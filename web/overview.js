// The totals, and the tables of pools, largest jobs and tenants.
import {badge, byId, make, meter, small} from './dom.js';
import {amount, atMost, counted, get, money, number, outOf, percent, share, size, title} from './format.js';
import {Table} from './table.js';

/** @type {Table<Pool>} */
const pools = new Table(byId('pools'), undefined, 8);
/** @type {Table<LargestJob>} */
const largest = new Table(byId('largest'), undefined, 8);
/** @type {Table<Tenant>} */
const tenants = new Table(byId('tenants'), tenant => `${tenant.name} ${tenant.namespaces.join(' ')}`);

/**
 * @param {string} name
 * @param {string} figure What follows a slash is set smaller.
 * @param {...Content} rest
 */
function tile(name, figure, ...rest) {
  const [part, whole] = figure.split(' / ');
  return make(
      'div', 'card', make('h2', '', name), make('strong', '', part, whole ? small(` / ${whole}`) : ''), ...rest);
}

/** @param {string} text */
const hint = text => make('p', 'hint', text);

/**
 * @param {string} name
 * @param {string} resource
 * @param {number} requests
 * @param {number} total
 * @param {string} note
 */
const useTile = (name, resource, requests, total, note) =>
    tile(name, outOf(resource, requests, total), meter(share(requests, total)), hint(note));

/** @param {Report} report */
function showTiles({allocatable, requests, accelerators, reclaimable, cost}) {
  const batchNote = (/** @type {string} */ resource) => reclaimable.batch[resource] > 0 ?
      `${amount(resource, reclaimable.batch[resource])} reclaimable for batch` :
      `${percent(share(requests[resource], allocatable[resource]))} requested`;
  byId('tiles').replaceChildren(
      ...['cpu', 'memory'].map(each => useTile(title(each), each, requests[each], allocatable[each], batchNote(each))),
      ...Object.entries(accelerators)
          .map(
              ([type, each]) => useTile(
                  type, each.resource, each.requests, each.allocatable,
                  `${number(Math.max(each.allocatable - each.requests, 0))} free, ${number(each.stranded)} stranded`)),
      cost.hourly > 0 ? tile(
                            'Cost per hour', money(cost.hourly), meter(1 - share(cost.idle, cost.hourly)),
                            hint(`${money(cost.idle)} of it idle`)) :
                        tile('Cost per hour', '–', hint('No node has a known price')));
}

/** @param {Pool} pool */
function loadCell({load, thresholds, severity}) {
  if (!load.resource) return small('No nodes or limits');
  const figure = `${outOf(load.resource, load.used, load.limit)} ${title(load.resource)}`;
  return [
    `${figure} ${load.againstLimits ? 'limit' : 'requested'}`,
    meter(load.percent / 100, severity, [thresholds.warning, thresholds.critical]),
  ];
}

/** @param {Pool} pool */
function launchableCell({launchable}) {
  if (!launchable) return small('Nothing');
  const {nodes, instanceType, devices, accelerator, allocatable} = launchable;
  const times = nodes ?? 1;
  const gain = devices > 0 ? `${number(devices * times)} ${accelerator}` :
                             size(allocatable.cpu * times, allocatable.memory * times);
  return nodes === null ? ['No limit', small(`up to ${gain} a node`)] :
                          [`${number(nodes)} × ${instanceType}`, small(gain)];
}

/** @param {Pool} pool */
const devicesIn = pool => Object.entries(pool.accelerators)
                              .map(([type, each]) => `, ${each.requests} / ${each.allocatable} ${type}`)
                              .join('');

/** @type {Column<Pool>[]} */
const poolColumns = [
  {
    title: 'Pool',
    cell: pool => [pool.name, small(counted(pool.nodes, 'node') + devicesIn(pool))],
    order: pool => pool.name
  },
  {title: 'Fullest resource', cell: loadCell},
  {
    title: 'State',
    cell: ({load, severity}) => badge(`${percent(load.percent / 100)} ${severity}`, severity),
    order: pool => pool.load.percent,
  },
  {title: 'Can still launch', cell: launchableCell},
];

/** @type {Column<LargestJob>[]} */
const largestColumns = [
  {title: 'Accelerator', cell: job => job.accelerator || 'None'},
  {title: 'Devices', cell: job => job.accelerator ? number(job.devices) : '', style: 'number'},
  {
    title: 'With up to',
    cell: job => job.node ? [atMost(job.cpu, job.memory), small(`on ${job.node}`)] : small('No room')
  },
];

/**
 * @param {string} resource
 * @return {Column<Tenant>}
 */
function quotaColumn(resource) {
  /** @param {Tenant} tenant */
  const cell = ({requests, quota, partialQuota}) => {
    const used = get(requests, resource);
    if (!Object.hasOwn(quota, resource)) return [amount(resource, used), small('no quota')];
    const figure = outOf(resource, used, quota[resource]);
    if (partialQuota.includes(resource)) return [figure, small('some namespaces have no quota')];
    return [figure, meter(share(used, quota[resource]), used > quota[resource] ? 'critical' : '')];
  };
  return {title: title(resource), cell, order: tenant => get(tenant.requests, resource), style: 'gauge'};
}

/** @param {Tenant} tenant */
function nameCell({name, namespaces}) {
  if (namespaces.length === 1 && namespaces[0] === name) return name;
  return [name, small(namespaces.length > 3 ? counted(namespaces.length, 'namespace') : namespaces.join(', '))];
}

/**
 * @param {Report} report
 * @return {Column<Tenant>[]}
 */
const tenantColumns = report =>
    [{title: 'Tenant', cell: nameCell, order: tenant => tenant.name},
     ...report.resources.map(quotaColumn),
     {
       title: 'Accelerators',
       cell: tenant =>
           Object.entries(tenant.accelerators).map(([type, count]) => `${number(count)} ${type}`).join(', ') || '–'
     },
     {
       title: 'Pending pods',
       cell: tenant => number(get(tenant.pending, 'pods')),
       order: tenant => get(tenant.pending, 'pods'),
       style: 'number'
     },
     {
       title: 'Cost per hour',
       cell: tenant => money(tenant.hourlyCost),
       order: tenant => tenant.hourlyCost,
       style: 'number'
     },
];

/** @param {Report} report */
export function showOverview(report) {
  const {pricesDates, unpricedNodes} = report.cost;
  showTiles(report);
  pools.show(poolColumns, report.pools, 'No pools.');
  largest.show(largestColumns, report.largestJobs, 'No nodes.');
  tenants.show(tenantColumns(report), report.tenants, 'No namespace has pods here, or a quota.');
  byId('cost-note').textContent = 'Requests / quota. Cost is a share of each node\'s price' +
      (pricesDates.length > 0 ? `, on demand as of ${pricesDates.join(' and ')}.` : '.') +
      (unpricedNodes > 0 ? ` No price is known for ${counted(unpricedNodes, 'node')}.` : '');
}
