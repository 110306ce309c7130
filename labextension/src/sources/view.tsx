import { launchIcon } from '@jupyterlab/ui-components';
import React, { useState } from 'react';

import { arrowKeysAmong, Button, Chip, counted, Notice, type Tone, WebLink } from '../parts';
import { useStore } from '../store';
import { type CellSources, distinctUrls } from './collect';
import { readable, type Source } from './metadata';
import type { Check, SourcesModel, Verdict } from './model';

const ROWS_AT_A_TIME = 200;
const TONES: [Tone, string[]][] = [
  ['good', ['ok', 'alive']],
  ['warn', ['moved', 'challenge', 'needs_javascript', 'no_text']],
  ['bad', ['dead', 'blocked', 'http_error', 'unreachable', 'soft_404']],
];

function toneOf(status: string): Tone {
  return TONES.find(([, statuses]) => statuses.includes(status))?.[0] ?? 'plain';
}

export function SourcesView({ model }: { model: SourcesModel }) {
  const { notebook, cells, check } = useStore(model);
  const [limit, setLimit] = useState(ROWS_AT_A_TIME);
  const [chosen, setChosen] = useState<string | null>(null);
  if (!notebook) {
    return <p className="kin-hint">Open a notebook to see the pages that its outputs rest on.</p>;
  }
  if (!cells.length) {
    return (
      <p className="kin-hint">
        No sources yet. They appear here once a cell such as <code>%web_fetch</code> has run.
      </p>
    );
  }
  const urls = distinctUrls(cells);
  const counts = countByStatus(urls, check);
  const filter = chosen !== null && counts.has(chosen) ? chosen : null;
  const matching = filter ? withSources(cells, (source) => check?.verdicts.get(source.url)?.status === filter) : cells;
  let rows = 0;
  const shown = withSources(matching, () => ++rows <= limit);
  const omitted = cells.reduce((sum, each) => sum + each.omitted, 0);
  const checked = [...counts.values()].reduce((sum, number) => sum + number, 0);

  return (
    <>
      <div className="kin-row kin-sources-head">
        <span className="kin-grow" role="status">
          {check && (check.running || checked < urls.length) && `Checked ${checked.toLocaleString('en')} of `}
          {counted(urls.length, 'source')}
        </span>
        <Button
          title={check?.running ? undefined : 'Ask each site whether its link still works'}
          disabled={!urls.length}
          onClick={() => (check?.running ? model.stopChecking() : void model.checkAll())}
        >
          {check?.running ? 'Stop' : 'Check all'}
        </Button>
      </div>
      {check?.running && <progress aria-label="Checking links" max={check.total} value={checked || undefined} />}
      {counts.size > 0 && (
        <div className="kin-chips" role="group" aria-label="Show only one result">
          {[...counts].map(([status, number]) => (
            <button
              key={status}
              type="button"
              className={`kin-chip kin-tone-${toneOf(status)}`}
              aria-pressed={status === filter}
              onClick={() => setChosen(status === filter ? null : status)}
            >
              {number} {status}
            </button>
          ))}
        </div>
      )}
      {check?.error && <Notice tone="bad">{check.error}</Notice>}
      {check?.notes.map((note) => (
        <Notice key={note} tone="warn">
          {note}
        </Notice>
      ))}
      {omitted > 0 && (
        <Notice tone="warn">
          This list lacks {counted(omitted, 'source')} that the outputs don’t spell out. To check every source of a
          large frame, pass the frame to <code>cite_check</code>.
        </Notice>
      )}
      <div className="kin-list" onKeyDown={arrowKeysAmong('.kin-source-main')}>
        {shown.map((each) => (
          <CellGroup key={each.cell.id} group={each} check={check} onReveal={() => void model.reveal(each.cell)} />
        ))}
        {rows > limit && (
          <Button onClick={() => setLimit(limit + ROWS_AT_A_TIME)}>Show more ({rows - limit} left)</Button>
        )}
      </div>
    </>
  );
}

function CellGroup({ group, check, onReveal }: { group: CellSources; check?: Check; onReveal: () => void }) {
  return (
    <>
      <h4 className="kin-cell-title" title={group.code} onClick={onReveal}>
        <span>{group.prompt}</span> {group.code}
      </h4>
      <ul>
        {group.sources.map((source) => (
          <SourceRow key={source.url} source={source} verdict={check?.verdicts.get(source.url)} onReveal={onReveal} />
        ))}
      </ul>
    </>
  );
}

function SourceRow({ source, verdict, onReveal }: { source: Source; verdict?: Verdict; onReveal: () => void }) {
  const { host, path } = readable(source.url);
  return (
    <li className="kin-source">
      <button type="button" className="kin-source-main" title={`${source.url}\nGo to its cell`} onClick={onReveal}>
        <span className="kin-address">
          <b>{host}</b>
          <bdi>{path}</bdi>
        </span>
        <span className="kin-facts">
          {source.provider && <Chip tone="info">{source.provider}</Chip>}
          {source.status && <Chip tone={toneOf(source.status)}>{source.status}</Chip>}
          {source.retrievedAt && <span>{source.retrievedAt}</span>}
          {verdict?.status === 'alive' && <Chip tone="good">now alive</Chip>}
        </span>
      </button>
      <WebLink url={source.url} className="kin-icon-button" title="Open in a new tab" aria-label={`Open ${host}`}>
        <launchIcon.react tag="span" />
      </WebLink>
      {verdict && verdict.status !== 'alive' && (
        <p className={`kin-verdict kin-tone-${toneOf(verdict.status)}`}>
          <b>Now {verdict.status}</b>
          {verdict.reason && `: ${verdict.reason} `}
          {verdict.status === 'moved' && verdict.final_url && <WebLink url={verdict.final_url}>New address</WebLink>}
          {verdict.archive_url && <WebLink url={verdict.archive_url}>Archived copy</WebLink>}
        </p>
      )}
    </li>
  );
}

function withSources(cells: readonly CellSources[], keep: (source: Source) => boolean): CellSources[] {
  return cells.map((each) => ({ ...each, sources: each.sources.filter(keep) })).filter((each) => each.sources.length);
}

function countByStatus(urls: string[], check?: Check): Map<string, number> {
  const counts = new Map<string, number>();
  for (const status of urls.flatMap((url) => check?.verdicts.get(url)?.status ?? []).sort()) {
    counts.set(status, (counts.get(status) ?? 0) + 1);
  }
  return counts;
}
