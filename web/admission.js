// The analyzers' findings, the webhook's recent denials, and `explain` for a pasted manifest.
import {ask, messageOf} from './api.js';
import {badge, byId, make, small} from './dom.js';
import {time} from './format.js';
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
  {title: 'Finding', cell: each => each.message, style: 'prose'},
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
    /** @type {Finding[]} */
    const all = (await ask('findings')).findings;
    const notable = all.filter(each => each.severity !== 'ok').sort((a, b) => weight(b) - weight(a));
    findings.show(findingColumns, notable, 'The analyzers found nothing to report.');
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
