// A sortable, searchable table that draws one page, so its cost does not grow with the cluster.
import {button, make} from './dom.js';
import {number} from './format.js';

const collator = new Intl.Collator('en', {numeric: true});

/** @template Row */
export class Table {
  /** @type {Column<Row>[]} */
  #columns = [];
  /** @type {Row[]} */
  #rows = [];
  #whenEmpty = '';
  #page = 0;
  #sortedBy = '';
  #descending = false;
  #table = make('table');
  #empty = make('p', 'empty');
  #position = make('span', 'hint');
  #previous = button('Previous', () => this.#turn(-1));
  #next = button('Next', () => this.#turn(1));
  #pager = make('div', 'row pager', this.#position, this.#previous, this.#next);
  #search;
  #textOf;
  #pageSize;

  /**
   * @param {HTMLElement} host The table is added to it, and follows its search box if it has one.
   * @param {(row: Row) => string} textOf What the search box looks in.
   * @param {number} pageSize
   */
  constructor(host, textOf = () => '', pageSize = 12) {
    this.#textOf = textOf;
    this.#pageSize = pageSize;
    this.#search = host.querySelector('input');
    this.#search?.addEventListener('input', () => this.#turn(-this.#page));
    this.#table.setAttribute('aria-label', host.querySelector('h2, h3')?.textContent ?? '');
    host.append(make('div', 'scroll', this.#table), this.#empty, this.#pager);
  }

  /**
   * Keeps the reader's page, order and search.
   * @param {Column<Row>[]} columns
   * @param {Row[]} rows
   * @param {string} whenEmpty
   */
  show(columns, rows, whenEmpty) {
    this.#columns = columns;
    this.#rows = rows;
    this.#whenEmpty = whenEmpty;
    this.#draw();
  }

  /** @param {number} pages */
  #turn(pages) {
    this.#page += pages;
    this.#draw();
  }

  #matching() {
    const query = this.#search?.value.trim().toLowerCase() ?? '';
    const rows = this.#rows.filter(row => !query || this.#textOf(row).toLowerCase().includes(query));
    const order = this.#columns.find(column => column.title === this.#sortedBy)?.order;
    if (!order) return rows;
    return rows.sort((first, second) => {
      const [a, b] = this.#descending ? [order(second), order(first)] : [order(first), order(second)];
      return typeof a === 'number' && typeof b === 'number' ? a - b : collator.compare(String(a), String(b));
    });
  }

  /** @param {Column<Row>} column */
  #heading({title, order, style}) {
    const sort = () => {
      const numeric = typeof order?.(this.#rows[0]) === 'number';
      this.#descending = this.#sortedBy === title ? !this.#descending : numeric;
      this.#sortedBy = title;
      this.#turn(-this.#page);
    };
    const heading = make('th', style, order ? button(title, sort) : title);
    heading.scope = 'col';
    if (title === this.#sortedBy) heading.setAttribute('aria-sort', this.#descending ? 'descending' : 'ascending');
    return heading;
  }

  #draw() {
    const rows = this.#matching();
    const last = Math.max(Math.ceil(rows.length / this.#pageSize) - 1, 0);
    this.#page = Math.max(Math.min(this.#page, last), 0);
    const first = this.#page * this.#pageSize;
    const visible = rows.slice(first, first + this.#pageSize);
    const focused = this.#table.contains(document.activeElement) ? document.activeElement?.textContent : null;

    /** @param {Row} row */
    const line = row =>
        make('tr', '', ...this.#columns.map(each => make('td', each.style, ...[each.cell(row)].flat())));
    this.#table.replaceChildren(
        make('thead', '', make('tr', '', ...this.#columns.map(each => this.#heading(each)))),
        make('tbody', '', ...visible.map(line)));
    this.#table.hidden = rows.length === 0;
    this.#empty.hidden = rows.length > 0;
    this.#empty.textContent = this.#rows.length > 0 ? 'Nothing matches the search.' : this.#whenEmpty;
    this.#pager.hidden = last === 0;
    this.#position.textContent = `${number(first + 1)}–${number(first + visible.length)} of ${number(rows.length)}`;
    this.#previous.setAttribute('aria-disabled', String(this.#page === 0));
    this.#next.setAttribute('aria-disabled', String(this.#page === last));
    // A refresh must not throw a keyboard user back to the top.
    [...this.#table.querySelectorAll('button')].find(each => each.textContent === focused)?.focus({
      preventScroll: true
    });
  }
}
