// Fetches the report, keeps it fresh, and says when it is not.
import {refreshDenials, refreshFindings} from './admission.js';
import {ApiError, ask, download, messageOf, setToken} from './api.js';
import {showCharts} from './charts.js';
import {byId, inputById} from './dom.js';
import {currentSelector, setUpFilter} from './filter.js';
import {counted, number} from './format.js';
import {showOverview} from './overview.js';
import {showWorkers} from './workers.js';

const REFRESH_MS = 15000;
const LOADING_MS = 500;

let timer = 0;
let latestRequest = 0;
/** @type {{selector: string, at: string}|null} */
let onScreen = null;

/**
 * @param {string} state
 * @param {string} tone
 * @param {string} notice
 */
function showState(state, tone, notice = '') {
  byId('freshness').textContent = state;
  byId('freshness').className = `badge ${tone}`;
  showNotice(notice);
}

/** @param {string} notice */
function showNotice(notice) {
  if (byId('notice').textContent !== notice) byId('notice').textContent = notice;
  byId('notice').hidden = !notice;
}

/** @param {'loading'|'report'|'sign-in'|'nothing'} view */
function showOnly(view) {
  for (const id of ['loading', 'report', 'sign-in']) byId(id).hidden = id !== view;
  byId('filter-bar').hidden = view === 'sign-in';
  if (view === 'report') return;
  onScreen = null;
  byId('scope').textContent = '';
}

/** @param {Report} report */
function show(report) {
  const {live, stale, forbidden} = report.status;
  showOnly('report');
  onScreen = {selector: currentSelector(), at: new Date().toLocaleTimeString()};
  const notices = [
    stale.length > 0 ? `Plimsoll has lost its view of ${stale.join(', ')}, so these figures may be out of date.` : '',
    forbidden.length > 0 ? `Plimsoll may not read ${forbidden.join(', ')}, so the figures leave them out.` : '',
  ];
  const [state, tone] = stale.length > 0 ? ['Stale', 'warning'] :
      live                               ? [`Live · ${onScreen.at}`, 'ok'] :
                                           ['Snapshot', ''];
  showState(state, tone, notices.join(' ').trim());
  const all = counted(report.allNodes, 'node');
  byId('scope').textContent = `${onScreen.selector ? `${number(report.nodes.length)} of ` : ''}${all}, ${
      counted(report.tenants.length, 'tenant')}`;
  showOverview(report);
  showWorkers(report);
  showCharts(report);
  refreshDenials();
  refreshFindings();
}

/**
 * @param {unknown} error
 * @return {boolean} Whether trying again could help.
 */
function showFailure(error) {
  const status = error instanceof ApiError ? error.status : 0;
  if (status === 401 || status === 403) {
    showOnly('sign-in');
    showState('Signed out', '', byId('sign-in').dataset.tried ? messageOf(error) : '');
    byId('token').focus();
  } else if (onScreen?.selector === currentSelector()) {
    showState('Stale', 'warning', `${messageOf(error)}. These figures are from ${onScreen.at}.`);
  } else {
    showOnly('nothing');
    showState('Error', 'critical', messageOf(error));
  }
  return status === 0 || status >= 500;
}

async function refresh() {
  clearTimeout(timer);
  const request = ++latestRequest;
  byId('report').setAttribute('aria-busy', String(onScreen?.selector !== currentSelector()));
  let wait = REFRESH_MS;
  try {
    /** @type {Report} */
    const report = await ask('capacity', {selector: currentSelector()});
    if (request !== latestRequest) return;
    if (report.status.loaded) {
      show(report);
    } else {
      showOnly('loading');
      showState(
          'Loading', '',
          report.allNodes > 0 ? '' : 'Waiting for the API server. Plimsoll\'s log says why if this lasts.');
      wait = LOADING_MS;
    }
  } catch (error) {
    if (request !== latestRequest || !showFailure(error)) return;
  }
  byId('report').setAttribute('aria-busy', 'false');
  if (!document.hidden) timer = setTimeout(refresh, wait);
}

byId('sign-in').addEventListener('submit', event => {
  event.preventDefault();
  byId('sign-in').dataset.tried = 'true';
  setToken(inputById('token').value.replace(/[^!-~]/g, ''));
  inputById('token').value = '';
  refresh();
});

for (const each of document.querySelectorAll('[data-export]')) {
  const table = each.getAttribute('data-export') ?? '';
  each.addEventListener('click', () => download(table, currentSelector()).catch(error => showNotice(messageOf(error))));
}

document.addEventListener('visibilitychange', () => document.hidden || refresh());
setUpFilter(refresh);
refresh();
