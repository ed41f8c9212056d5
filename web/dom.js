// Every string reaches the document through these, as a text node and never as markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...Content} children
 */
export function make(tag, className = '', ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/** @param {string} id */
export const byId = id => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const dialogById = id => /** @type {HTMLDialogElement} */ (byId(id));

/** @param {string} id */
export const inputById = id => /** @type {HTMLInputElement} */ (byId(id));

/**
 * @param {string} text
 * @param {() => void} action
 * @param {string} className
 */
export function button(text, action, className = '') {
  const element = make('button', className, text);
  element.type = 'button';
  element.addEventListener('click', action);
  return element;
}

/** @param {string} text */
export const small = text => make('small', '', text);

/**
 * @param {string} text
 * @param {string} tone "ok", "warning" or "critical"; anything else is neutral.
 */
export const badge = (text, tone = '') => make('span', `badge ${tone}`, text);

/** @param {string[]} texts */
export const chips = texts => make('ul', 'chips', ...texts.map(text => make('li', '', text)));

/**
 * A bar that repeats the figure beside it, so it is hidden from screen readers.
 * @param {number} share From 0 to 1.
 * @param {string} tone
 * @param {number[]} marks Percentages.
 */
export function meter(share, tone = '', marks = []) {
  const fill = make('span');
  fill.style.width = `${Math.min(share, 1) * 100}%`;
  const bar = make('span', `meter ${tone}`, fill);
  bar.setAttribute('aria-hidden', 'true');
  for (const percent of marks) {
    const mark = bar.appendChild(make('i'));
    mark.style.left = `${percent}%`;
    mark.title = `${percent}%`;
  }
  return bar;
}
