// The label picker. The applied filter lives in the URL and nowhere else.
import {ask, messageOf} from './api.js';
import {button, byId, dialogById, inputById, make, small} from './dom.js';
import {counted} from './format.js';

const MOST_LISTED = 200;

/** @type {[string, number][]} */
let labels = [];
/** @type {Set<string>} */
let chosen = new Set();
let onChange = () => {};

export const currentSelector = () => new URLSearchParams(location.search).get('selector') ?? '';

// A comma inside "zone in (a,b)" does not end a term.
const appliedTerms = () => currentSelector().split(/,(?![^(]*\))/).map(term => term.trim()).filter(Boolean);

/** @param {string[]} terms */
function apply(terms) {
  const url = new URL(location.href);
  url.search = terms.length > 0 ? new URLSearchParams({selector: terms.join(',')}).toString() : '';
  url.hash = '';
  history.pushState(null, '', url);
  showApplied();
  onChange();
}

function showApplied() {
  byId('active-labels').replaceChildren(...appliedTerms().map(term => {
    const remove = button('×', () => {
      apply(appliedTerms().filter(each => each !== term));
      byId('open-filter').focus();
    }, 'link');
    remove.setAttribute('aria-label', `Remove ${term}`);
    return make('li', '', `${term} `, remove);
  }));
}

/** @param {[string, number]} entry */
function option([label, nodes]) {
  const box = Object.assign(make('input'), {type: 'checkbox', value: label, checked: chosen.has(label)});
  box.addEventListener('change', () => box.checked ? chosen.add(label) : chosen.delete(label));
  return make('li', '', make('label', '', box, label, small(nodes > 0 ? counted(nodes, 'node') : '')));
}

function showOptions() {
  const query = inputById('label-search').value.trim().toLowerCase();
  const counts = new Map(labels);
  const others = labels.filter(([label]) => !chosen.has(label) && label.toLowerCase().includes(query));
  const left = others.splice(MOST_LISTED).length;
  byId('label-list')
      .replaceChildren(...[...chosen].map(label => option([label, counts.get(label) ?? 0])), ...others.map(option));
  byId('label-note').textContent = left > 0 ? `${counted(left, 'more label')}: type to narrow the list.` :
      others.length === 0 ? 'No other label matches.' :
                            '';
}

async function open() {
  chosen = new Set(appliedTerms());
  inputById('label-search').value = '';
  showOptions();
  byId('label-note').textContent = 'Reading labels…';
  dialogById('filter').showModal();
  try {
    labels = await ask('labels');
    // A label on one node alone, such as its hostname, is seldom the one wanted.
    labels.sort(([a, onA], [b, onB]) => Number(onA === 1) - Number(onB === 1) || (a < b ? -1 : 1));
    showOptions();
  } catch (error) {
    byId('label-note').textContent = messageOf(error);
  }
}

/** @param {() => void} changed Called whenever the selector in the URL changes. */
export function setUpFilter(changed) {
  onChange = changed;
  const [picker, question] = [dialogById('filter'), dialogById('confirm')];
  const finish = () => {
    question.close();
    picker.close();
    apply([...chosen]);
  };
  byId('open-filter').addEventListener('click', open);
  byId('label-search').addEventListener('input', showOptions);
  byId('filter-cancel').addEventListener('click', () => picker.close());
  byId('filter-clear').addEventListener('click', () => {
    chosen.clear();
    showOptions();
  });
  byId('filter-apply').addEventListener('click', () => chosen.size > 0 ? finish() : question.showModal());
  // Otherwise Apply is up to two hundred tab stops away.
  byId('label-list').addEventListener('keydown', event => {
    if (event.key !== 'Enter') return;
    event.preventDefault();
    byId('filter-apply').click();
  });
  byId('confirm-cancel').addEventListener('click', () => question.close());
  byId('confirm-proceed').addEventListener('click', finish);
  addEventListener('popstate', () => {
    showApplied();
    onChange();
  });
  showApplied();
}
