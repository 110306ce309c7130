import { addIcon, checkIcon, searchIcon } from '@jupyterlab/ui-components';
import React, { useRef, useState } from 'react';

import { arrowKeysAmong, Chip, counted, Notice, WebLink } from '../parts';
import { messageOf, type Request } from '../request';

interface Hit {
  title: string;
  url: string;
  site: string;
  snippet: string;
  published: string | null;
  provider: string;
  /** The code that fetches it, which the server writes. */
  cell: string;
}

interface Answer {
  hits: Hit[];
  notes: string[];
}

interface Props {
  request: Request;
  insert: (code: string) => Promise<void>;
}

export function SearchView({ request, insert }: Props) {
  const [query, setQuery] = useState('');
  const [answer, setAnswer] = useState<Answer | null>(null);
  const [error, setError] = useState<string | null>(null);
  const [inserted, setInserted] = useState<readonly string[]>([]);
  const [asking, setAsking] = useState<string | null>(null);
  const latest = useRef(0);

  async function search() {
    // A second Enter must not be billed as a second search.
    if (query.trim() === asking) {
      return;
    }
    const turn = ++latest.current;
    setAnswer(null);
    setError(null);
    setInserted([]);
    setAsking(query.trim() || null);
    if (query.trim()) {
      const reply = await request<Answer>('search', { query }).catch(messageOf);
      if (turn === latest.current) {
        setAsking(null);
        setAnswer(typeof reply === 'string' ? null : reply);
        setError(typeof reply === 'string' ? reply : null);
      }
    }
  }

  function insertHit(hit: Hit) {
    setError(null);
    insert(hit.cell).then(
      () => setInserted((earlier) => [...earlier, hit.url]),
      (failure: unknown) => setError(messageOf(failure)),
    );
  }

  return (
    <>
      <form
        className="kin-search-box"
        role="search"
        onSubmit={(event) => {
          event.preventDefault();
          void search();
        }}
      >
        <input
          type="text"
          aria-label="Search the web"
          placeholder="Search the web"
          value={query}
          onChange={(event) => setQuery(event.target.value)}
        />
        <button type="submit" className="kin-icon-button" aria-label="Search" title="Search">
          <searchIcon.react tag="span" />
        </button>
      </form>
      {asking && <progress aria-label="Searching" />}
      {error && <Notice tone="bad">{error}</Notice>}
      {answer?.notes.map((note) => (
        <Notice key={note} tone="warn">
          {note}
        </Notice>
      ))}
      {answer && answer.hits.length > 0 && (
        <p className="kin-facts kin-search-count" role="status">
          <span>{counted(answer.hits.length, 'result')}</span>
          <Chip tone="warn">untrusted web content</Chip>
        </p>
      )}
      {answer && answer.hits.length > 0 && (
        <ul className="kin-list" onKeyDown={arrowKeysAmong('.kin-icon-button')}>
          {answer.hits.map((hit) => (
            <HitRow key={hit.url} hit={hit} isInserted={inserted.includes(hit.url)} onInsert={() => insertHit(hit)} />
          ))}
        </ul>
      )}
    </>
  );
}

function HitRow({ hit, isInserted, onInsert }: { hit: Hit; isInserted: boolean; onInsert: () => void }) {
  const icon = isInserted ? checkIcon : addIcon;
  return (
    <li className="kin-hit">
      <div className="kin-grow">
        <WebLink url={hit.url} title={hit.url} className="kin-hit-title" dir="auto">
          {hit.title}
        </WebLink>
        <p className="kin-facts">
          <Chip tone="info">{hit.provider}</Chip>
          <span>{hit.site}</span>
          {hit.published && <span>{hit.published}</span>}
        </p>
        {hit.snippet && (
          <p className="kin-snippet" dir="auto">
            {hit.snippet}
          </p>
        )}
      </div>
      <button
        type="button"
        className="kin-icon-button"
        title={isInserted ? 'Inserted' : 'Insert a %web_fetch cell'}
        aria-label={`Insert a cell that fetches ${hit.title}`}
        onClick={onInsert}
      >
        <icon.react tag="span" />
      </button>
    </li>
  );
}
