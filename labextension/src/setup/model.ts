import { Poll } from '@lumino/polling';

import { messageOf, type Request } from '../request';
import { Store } from '../store';

// The shapes of `kin_notebook.api.setup.snapshot()`, which decides everything that is shown here.

export interface Field {
  name: string;
  label: string;
  help: string;
  secret: boolean;
  required: boolean;
  set: boolean;
  origin: string | null;
  value: string | null;
}

export interface Provider {
  id: string;
  label: string;
  description: string;
  configured: boolean;
  hosted: boolean;
  fields: Field[];
}

export interface Gateway {
  url: string | null;
  logged_in: boolean;
  pending: { user_code: string; verification_uri: string } | null;
}

export interface Snapshot {
  connected: boolean;
  headline: string;
  detail: string;
  chosen: string | null;
  key_optional: boolean;
  providers: Provider[];
  broken: { name: string; error: string }[];
  gateway: Gateway;
}

/** What the last action came to, and the name of the control that it is shown beside. */
export interface Outcome {
  place: string;
  state: 'waiting' | 'done' | 'failed';
  message?: string | null;
}

interface State {
  snapshot?: Snapshot;
  error?: string;
  outcome?: Outcome;
}

const POLL_MILLISECONDS = 2000;

export class SetupModel extends Store<State> {
  private refreshes = 0;
  private shownRefresh = 0;
  private lastAction: Promise<unknown> = Promise.resolve();

  /** Kernels and other tabs change the settings too, so they are read again while `isOnView`. */
  constructor(
    private readonly request: Request,
    isOnView: () => boolean,
  ) {
    super({});
    new Poll({
      name: 'kin-notebook:setup',
      factory: () => this.tick(),
      frequency: { interval: POLL_MILLISECONDS, backoff: false },
      standby: () => !this.state.snapshot?.gateway.pending && (document.hidden || !isOnView()),
    });
  }

  async refresh(): Promise<void> {
    const turn = ++this.refreshes;
    const reply = await this.request<Snapshot>('status').catch(messageOf);
    if (turn > this.shownRefresh) {
      this.shownRefresh = turn;
      this.show(reply);
    }
  }

  /** Calls the model's function of this name. */
  async act(place: string, action: string, body: Record<string, string> = {}): Promise<void> {
    this.update({ outcome: { place, state: 'waiting' } });
    const posted = this.lastAction.then(() => this.post(action, body));
    // Arrow keys in the picker make several choices quickly, and the last must be saved last.
    if (place === 'picker') {
      this.lastAction = posted;
    }
    const { ok, message } = await posted;
    await this.refresh();
    this.update({ outcome: { place, state: ok === false ? 'failed' : 'done', message } });
  }

  private show(reply: Snapshot | string): void {
    const { snapshot, outcome, error } = this.state;
    if (typeof reply === 'string') {
      this.update({ error: reply });
    } else if (error || JSON.stringify(reply) !== JSON.stringify(snapshot)) {
      // "Logged in" must not outlast the login.
      this.update({ snapshot: reply, error: undefined, outcome: outcome?.state === 'done' ? undefined : outcome });
    }
  }

  private async tick(): Promise<void> {
    await this.refresh();
    if (this.state.snapshot?.gateway.pending && !this.state.error) {
      const { ok, done, message } = await this.post('finish_login', {});
      if (done || ok === false) {
        await this.refresh();
        this.update({ outcome: { place: 'gateway', state: done ? 'done' : 'failed', message } });
      }
    }
  }

  private async post(action: string, body: object): Promise<{ ok?: boolean; done?: boolean; message?: string | null }> {
    try {
      return await this.request(action, body);
    } catch (error) {
      return { ok: false, message: messageOf(error) };
    }
  }
}
