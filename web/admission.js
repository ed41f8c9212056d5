// The analyzers' findings, the webhook's recent denials, and `explain` for a pasted manifest.
import {ask, messageOf} from './api.js';
import {badge, byId, inputById, make, small} from './dom.js';
import {amount, money, time, title} from './format.js';
import {Table} from './table.js';

const SEVERITIES = ['ok', 'info', 'warning', 'critical'];

/** @type {Table<Finding>} */
const findings = new Table(byId('findings'), undefined, 8);
/** @type {Table<Denial>} */
const denials = new Table(byId('denials'), undefined, 8);

/** @param {Finding} finding */
const weight = finding => SEVERITIES.indexOf(finding.severity);

/** @type {Column<Finding>[]} */
const findingColumns = [
  {title: 'Severity', cell: each => badge(each.severity, each.severity), order: weight},
  {title: 'Subject', cell: each => [each.subject, small(each.analyzer)], order: each => each.subject},
  {title: 'Finding', cell: each => [each.message, small(each.fix ?? '')], style: 'prose'},
];

/** @type {Column<Denial>[]} */
const denialColumns = [
  {title: 'When', cell: each => time(each.at), order: each => each.at},
  {
    title: 'Workload',
    cell: each => [`${each.namespace}/${each.name}`, small(each.kind)],
    order: each => each.namespace
  },
  {title: 'Rule', cell: each => badge(each.rule, 'critical'), order: each => each.rule},
  {title: 'Why, and the fix', cell: each => [each.message, small(each.fix)], style: 'prose'},
];

export async function refreshFindings() {
  try {
    findings.show(findingColumns, (await ask('findings')).findings, 'The analyzers found nothing to report.');
  } catch (error) {
    findings.show(findingColumns, [], messageOf(error));
  }
}

export async function refreshDenials() {
  try {
    const recent = (await ask('denials')).denials;
    const withoutWebhook = 'Denials are listed when the webhook serves this page: plimsoll serve --ui-listen.';
    denials.show(
        denialColumns, recent ?? [], recent ? 'This replica has denied nothing since it started.' : withoutWebhook);
  } catch (error) {
    denials.show(denialColumns, [], messageOf(error));
  }
}

/** @param {string} verdict */
const verdictBadge = verdict => badge(verdict, {now: 'ok', later: 'warning', never: 'critical'}[verdict]);

/** @type {Column<PoolExplanation>[]} */
const poolColumns = [
  {title: 'Pool', cell: each => [each.pool, small(each.instanceType)]},
  {title: 'Fits', cell: each => verdictBadge(each.verdict)},
  {title: 'Why', cell: each => each.reasons.map(reason => make('div', '', reason)), style: 'prose'},
  {title: 'Fix', cell: each => each.fix || (each.usable ? 'None needed' : '–'), style: 'prose'},
  {title: 'Cost per hour', cell: each => each.hourlyCost === null ? '–' : money(each.hourlyCost), style: 'number'},
];

/** @param {Explanation} explanation */
function describe({kind, namespace, name, verdict, allowed, requests, findings, pools}) {
  const admission = allowed ? badge('allowed', 'ok') : badge('denied', 'critical');
  const needs = Object.entries(requests).map(([resource, value]) => `${title(resource)} ${amount(resource, value)}`);
  const section = make(
      'section', '', make('h3', 'row', `${kind} ${namespace}/${name}`, admission, verdictBadge(verdict)),
      make('p', 'hint', needs.length > 0 ? `One pod needs: ${needs.join(', ')}.` : 'It requests nothing.'),
      ...findings.map(
          each => make('p', `notice ${each.action}`, make('strong', '', each.rule), `: ${each.message} ${each.fix}`)));
  /** @type {Table<PoolExplanation>} */ (new Table(section)).show(poolColumns, pools, 'The cluster has no pools.');
  return section;
}

byId('explain').addEventListener('submit', async event => {
  event.preventDefault();
  byId('explanation').replaceChildren(make('p', 'empty', 'Working it out…'));
  const contents = await ask('explain', {}, inputById('manifest').value)
                       .then(reply => reply.results.map(describe), error => [make('p', 'notice', messageOf(error))]);
  byId('explanation').replaceChildren(...contents);
});
