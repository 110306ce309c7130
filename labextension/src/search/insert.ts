import type { JupyterFrontEnd } from '@jupyterlab/application';
import type { INotebookTracker, NotebookPanel } from '@jupyterlab/notebook';

const LOAD = '%load_ext kin_notebook';
const LOADS_US = /^[ \t]*%(re)?load_ext[ \t]+kin_notebook\b/m;

/** Puts code below the active cell, or in it if it is empty, and runs nothing. With no notebook, opens a new one. */
export async function insertCell(app: JupyterFrontEnd, tracker: INotebookTracker, code: string): Promise<void> {
  const panel =
    tracker.currentWidget ??
    ((await app.commands.execute('notebook:create-new', { kernelName: 'python3' })) as NotebookPanel);
  await panel.context.ready;
  const { content, model } = panel;
  if (!model || model.readOnly) {
    throw new Error('This notebook is read-only.');
  }
  const language = model.defaultKernelLanguage;
  if (language && language.toLowerCase() !== 'python') {
    throw new Error('%web_fetch needs a Python notebook.');
  }
  const active = content.activeCell?.model;
  const isBlank = active?.type === 'code' && !active.sharedModel.getSource().trim();
  const at = content.activeCellIndex + (isBlank ? 0 : 1);
  const isLoaded = model.sharedModel.cells
    .slice(0, at)
    .some((cell) => cell.cell_type === 'code' && LOADS_US.test(cell.getSource()));
  const sources = isLoaded ? [code] : [LOAD, code];
  const last = at + sources.length - 1;
  if (isBlank) {
    active.sharedModel.setSource(sources.pop() ?? '');
  }
  model.sharedModel.insertCells(
    at,
    sources.map((source) => ({ cell_type: 'code', source, metadata: { trusted: true } })),
  );
  content.deselectAll();
  content.activeCellIndex = last;
  await content.scrollToItem(last, 'smart');
}
