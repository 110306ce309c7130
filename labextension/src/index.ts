import { ILayoutRestorer, type JupyterFrontEnd, type JupyterFrontEndPlugin } from '@jupyterlab/application';
import { ICommandPalette } from '@jupyterlab/apputils';
import { INotebookTracker } from '@jupyterlab/notebook';

import { requestsTo } from './request';
import { insertCell } from './search/insert';
import { type SectionName, Sidebar } from './sidebar';
import { SourcesModel } from './sources/model';

function activate(
  app: JupyterFrontEnd,
  tracker: INotebookTracker,
  palette: ICommandPalette | null,
  restorer: ILayoutRestorer | null,
): void {
  const request = requestsTo(app.serviceManager.serverSettings);
  const sources = new SourcesModel(tracker, request);
  const sidebar = new Sidebar({ request, sources, insert: (code) => insertCell(app, tracker, code) });
  app.shell.add(sidebar, 'left', { rank: 450 });
  restorer?.add(sidebar, sidebar.id);

  const show = async (section: SectionName) => {
    app.shell.activateById(sidebar.id);
    await sidebar.goTo(section);
  };
  const checkSources = async () => {
    await show('sources');
    await sources.checkAll();
  };
  const hasNotebook = () => tracker.currentWidget !== null;
  const commands = {
    search: { label: 'Search the Web', execute: () => show('search') },
    settings: { label: 'Choose a Search Provider', execute: () => show('settings') },
    sources: { label: 'Show the Sources of This Notebook', execute: () => show('sources') },
    check: { label: 'Check the Sources of This Notebook', execute: checkSources, isEnabled: hasNotebook },
  };
  for (const [name, options] of Object.entries(commands)) {
    const command = `kin-notebook:${name}`;
    app.commands.addCommand(command, { ...options, describedBy: { args: { type: 'object', properties: {} } } });
    palette?.addItem({ command, category: 'Web Research' });
  }
}

const plugin: JupyterFrontEndPlugin<void> = {
  id: 'kin-notebook:sidebar',
  description: 'The Web research sidebar: search settings, a search box and the sources of a notebook.',
  autoStart: true,
  requires: [INotebookTracker],
  optional: [ICommandPalette, ILayoutRestorer],
  activate,
};

export default plugin;
