import type { ICellModel } from '@jupyterlab/cells';
import type { INotebookTracker, NotebookPanel } from '@jupyterlab/notebook';
import { Throttler } from '@lumino/polling';

import { messageOf, type Request } from '../request';
import { Store } from '../store';
import { type CellSources, collectSources, distinctUrls } from './collect';

export interface Verdict {
  url: string;
  status: string;
  reason: string | null;
  final_url: string | null;
  archive_url: string | null;
}

export interface Check {
  verdicts: ReadonlyMap<string, Verdict>;
  total: number;
  running: boolean;
  notes: readonly string[];
  error?: string;
}

interface State {
  notebook: NotebookPanel | null;
  cells: readonly CellSources[];
  check?: Check;
}

const URLS_PER_REQUEST = 50;

/** The sources of the current notebook, and what checking them found. */
export class SourcesModel extends Store<State> {
  private readonly checks = new WeakMap<NotebookPanel, Check>();
  private readonly reader = new Throttler(() => this.read(), { limit: 250, edge: 'trailing' });

  constructor(
    private readonly tracker: INotebookTracker,
    private readonly request: Request,
  ) {
    super({ notebook: null, cells: [] });
    tracker.currentChanged.connect(() => this.read());
    tracker.widgetAdded.connect((_, notebook) => this.watch(notebook));
    tracker.forEach((notebook) => this.watch(notebook));
  }

  async reveal(cell: ICellModel): Promise<void> {
    const content = this.state.notebook?.content;
    const index = content?.widgets.findIndex((widget) => widget.model === cell) ?? -1;
    if (content && index >= 0) {
      content.deselectAll();
      content.activeCellIndex = index;
      await content.scrollToItem(index, 'smart');
    }
  }

  /** In parts, so that verdicts appear as they come and the user can stop. */
  async checkAll(): Promise<void> {
    this.read();
    const { notebook, cells, check: earlier } = this.state;
    const urls = distinctUrls(cells);
    if (!notebook || !urls.length || earlier?.running) {
      return;
    }
    let check: Check = { verdicts: new Map(), total: urls.length, running: true, notes: [] };
    this.keep(notebook, check);
    for (let at = 0; check.running; at += URLS_PER_REQUEST) {
      const next = await this.checkMore(check, urls.slice(at, at + URLS_PER_REQUEST));
      if (this.checks.get(notebook) !== check || notebook.isDisposed) {
        return;
      }
      check = { ...next, running: !next.error && at + URLS_PER_REQUEST < urls.length };
      this.keep(notebook, check);
    }
  }

  stopChecking(): void {
    const { notebook, check } = this.state;
    if (notebook && check) {
      this.keep(notebook, { ...check, running: false });
    }
  }

  private async checkMore(check: Check, urls: string[]): Promise<Check> {
    try {
      const reply = await this.request<{ verdicts: Verdict[]; notes: string[] }>('check', { urls });
      const verdicts = new Map([...check.verdicts, ...reply.verdicts.map((each) => [each.url, each] as const)]);
      return { ...check, verdicts, notes: [...new Set([...check.notes, ...reply.notes])] };
    } catch (error) {
      return { ...check, error: messageOf(error) };
    }
  }

  private keep(notebook: NotebookPanel, check: Check): void {
    this.checks.set(notebook, check);
    this.read();
  }

  private watch(notebook: NotebookPanel): void {
    const readSoon = () => void this.reader.invoke();
    notebook.model?.contentChanged.connect(readSoon, notebook);
    notebook.disposed.connect(readSoon);
    void notebook.context.ready.then(readSoon);
  }

  private read(): void {
    const notebook = this.tracker.currentWidget;
    if (notebook?.model && !notebook.isDisposed) {
      this.update({ notebook, cells: collectSources(notebook.model), check: this.checks.get(notebook) });
    } else {
      this.update({ notebook: null, cells: [], check: undefined });
    }
  }
}
