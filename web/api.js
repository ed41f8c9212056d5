// Requests to the page's own listener.

let token = '';

export class ApiError extends Error {
  /**
   * @param {number} status Zero if the server did not answer.
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** @param {string} value */
export function setToken(value) {
  token = value;
}

/**
 * @param {string} route
 * @param {Record<string, string>} parameters
 * @param {string} [body] Makes it a POST.
 */
async function send(route, parameters, body) {
  const patience = new AbortController();
  setTimeout(() => patience.abort(), 60000);
  const request = fetch(`api/${route}?${new URLSearchParams(parameters)}`, {
    method: body === undefined ? 'GET' : 'POST',
    headers: token ? {Authorization: `Bearer ${token}`} : {},
    signal: patience.signal,
    body,
  });
  const response = await request.catch(() => null);
  if (!response) throw new ApiError(0, 'Plimsoll does not answer');
  if (!response.ok) throw new ApiError(response.status, (await response.text()).trim());
  return response;
}

/**
 * @param {string} route
 * @param {Record<string, string>} parameters
 * @param {string} [body]
 * @return {Promise<any>}
 */
export async function ask(route, parameters = {}, body) {
  return (await send(route, parameters, body)).json();
}

/**
 * A plain link could not carry the token.
 * @param {string} table
 * @param {string} selector
 */
export async function download(table, selector) {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(await (await send('export', {table, selector})).blob());
  link.download = `plimsoll-${table}.csv`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

/** @param {unknown} error */
export const messageOf = error => error instanceof Error ? error.message : String(error);
