import { URLExt } from '@jupyterlab/coreutils';
import { ServerConnection } from '@jupyterlab/services';

const NOT_ENABLED =
  'The server extension kin_notebook.server is not running. Restart Jupyter after installing kin-notebook.';

/** Calls one of our routes: a GET, or a POST if there is a body. A failure throws the server's own words. */
export type Request = <Reply>(route: string, body?: object) => Promise<Reply>;

export function requestsTo(settings: ServerConnection.ISettings): Request {
  return async <Reply>(route: string, body?: object) => {
    const url = URLExt.join(settings.baseUrl, 'api/v1/webscout', route);
    const init = body ? { method: 'POST', body: JSON.stringify(body) } : {};
    const response = await ServerConnection.makeRequest(url, init, settings).catch(() => {
      throw new Error('The Jupyter server does not answer.');
    });
    if (response.status === 404) {
      throw new Error(NOT_ENABLED);
    }
    if (!response.ok) {
      throw await ServerConnection.ResponseError.create(response);
    }
    return (await response.json()) as Reply;
  };
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
