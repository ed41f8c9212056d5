// Figures for people. Amounts arrive as cores, bytes and devices.

const decimal = new Intl.NumberFormat('en', {maximumFractionDigits: 1});
const fine = new Intl.NumberFormat('en', {maximumSignificantDigits: 2});
const cents = new Intl.NumberFormat('en', {style: 'currency', currency: 'USD'});
const byteUnits = ['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB'];

/** @param {number} value */
export const number = value => (value < 1 ? fine : decimal).format(value);

/** @param {number} value */
export const money = value => cents.format(value);

/** @param {number} seconds Since the Unix epoch. */
export const time = seconds => new Date(seconds * 1000).toLocaleString();

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? '' : 's'}`;

/**
 * @param {number} part
 * @param {number} whole
 */
export const share = (part, whole) => whole > 0 ? part / whole : Number(part > 0);

/** @param {number} fraction */
export const percent = fraction => `${Math.round(fraction * 100)}%`;

/** @param {string} resource */
export const title = resource => resource === 'cpu' ? 'CPU' : resource === 'memory' ? 'Memory' : resource;

/**
 * A name from the cluster may be "constructor", which every object answers to.
 * @param {Amounts} amounts
 * @param {string} name
 */
export const get = (amounts, name) => Object.hasOwn(amounts, name) ? amounts[name] : 0;

/**
 * The unit that suits amounts up to `largest`.
 * @param {string} resource
 * @param {number} largest
 */
export function unitFor(resource, largest) {
  if (!/memory$|storage$|^hugepages-/.test(resource)) return {size: 1, suffix: ''};
  const power = largest < 1 ? 3 : Math.min(Math.floor(Math.log2(largest) / 10), byteUnits.length - 1);
  return {size: 1024 ** power, suffix: ` ${byteUnits[power]}`};
}

/**
 * @param {string} resource
 * @param {number} value
 */
export function amount(resource, value) {
  const unit = unitFor(resource, value);
  return number(value / unit.size) + unit.suffix;
}

/**
 * "12 / 64 GiB"
 * @param {string} resource
 * @param {number} part
 * @param {number} whole
 */
export const outOf = (resource, part, whole) =>
    `${number(part / unitFor(resource, whole).size)} / ${amount(resource, whole)}`;

/**
 * @param {number} cpu
 * @param {number} memory
 */
export const size = (cpu, memory) => `${number(cpu)} CPU, ${amount('memory', memory)}`;

/**
 * Like `size`, but rounded down, so that a job of the size shown does fit.
 * @param {number} cpu
 * @param {number} memory
 */
export const atMost = (cpu, memory) =>
    `${decimal.format(Math.floor(cpu * 10) / 10)} CPU, ${decimal.format(Math.floor(memory / 2 ** 30 * 10) / 10)} GiB`;
