import { type ICellModel, isCodeCellModel } from '@jupyterlab/cells';
import type { INotebookModel } from '@jupyterlab/notebook';

import { type Listed, oneLine, type Source, sourcesOf } from './metadata';

export interface CellSources extends Listed {
  cell: ICellModel;
  prompt: string;
  code: string;
}

export function collectSources(notebook: INotebookModel): CellSources[] {
  const found: CellSources[] = [];
  for (const cell of notebook.cells) {
    if (!isCodeCellModel(cell)) {
      continue;
    }
    // A batch's line of counts and its frame both list the same sources.
    const sources = new Map<string, Source>();
    const omissions = new Map<string, number>();
    for (let at = 0; at < cell.outputs.length; at++) {
      const listed = sourcesOf(cell.outputs.get(at).metadata);
      listed.sources.forEach((source) => sources.set(source.url, merged(sources.get(source.url), source)));
      omissions.set(`${listed.omitted} ${listed.sources[0]?.url ?? ''}`, listed.omitted);
    }
    const omitted = [...omissions.values()].reduce((sum, number) => sum + number, 0);
    if (sources.size || omitted) {
      const prompt = `[${Number.isInteger(cell.executionCount) ? String(cell.executionCount) : ' '}]`;
      found.push({ cell, prompt, code: headline(cell), sources: [...sources.values()], omitted });
    }
  }
  return found;
}

export function distinctUrls(cells: readonly CellSources[]): string[] {
  return [...new Set(cells.flatMap((each) => each.sources.map((source) => source.url)))];
}

/** A search names the provider; the fetch of its hit has the status, and the time that goes with it. */
function merged(earlier: Source | undefined, later: Source): Source {
  const fetched = earlier?.status && !later.status ? earlier : later;
  return { ...fetched, provider: later.provider ?? earlier?.provider };
}

function headline(cell: ICellModel): string {
  const lines = cell.sharedModel.getSource().slice(0, 4000).split('\n');
  const line = lines.find((each) => /web_|cite_check/.test(each)) ?? lines.find((each) => each.trim());
  return oneLine(line, 200) ?? '';
}
