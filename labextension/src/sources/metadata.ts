// Anyone may have written a notebook, so nothing in its metadata is taken on trust.

export interface Source {
  url: string;
  provider?: string;
  status?: string;
  retrievedAt?: string;
}

export interface Listed {
  sources: Source[];
  /** Sources that an output left out, and entries that are not web addresses. */
  omitted: number;
}

const MOST_PER_OUTPUT = 1000;
const LONGEST_URL = 8000;
const NOTHING: Listed = { sources: [], omitted: 0 };

// Every keystroke in a notebook has its outputs read again.
const readBefore = new WeakMap<object, Listed>();

export function sourcesOf(metadata: unknown): Listed {
  const ours = isRecord(metadata) ? metadata.kin_notebook : undefined;
  if (!isRecord(ours) || !Array.isArray(ours.sources)) {
    return NOTHING;
  }
  let listed = readBefore.get(ours);
  if (!listed) {
    const sources = ours.sources.slice(0, MOST_PER_OUTPUT).flatMap((entry) => readSource(entry) ?? []);
    const declared = Number.isSafeInteger(ours.omitted) ? Math.max(ours.omitted as number, 0) : 0;
    listed = { sources, omitted: declared + ours.sources.length - sources.length };
    readBefore.set(ours, listed);
  }
  return listed;
}

/** The host as DNS knows it, so that a look-alike shows, and the path in its own script. */
export function readable(url: string): { host: string; path: string } {
  const { host, pathname, search } = new URL(url);
  const path = pathname === '/' && !search ? '' : pathname + search;
  try {
    return { host, path: decodeURI(path).replace(/[\p{C}\p{Z}]/gu, encodeURIComponent) };
  } catch {
    return { host, path };
  }
}

export function oneLine(value: unknown, limit: number): string | undefined {
  return typeof value === 'string' ? value.slice(0, limit).replace(/\p{C}/gu, '').trim() || undefined : undefined;
}

function readSource(entry: unknown): Source | null {
  if (!isRecord(entry)) {
    return null;
  }
  const url = webUrl(entry.url);
  if (url === null) {
    return null;
  }
  const [provider, status] = [oneLine(entry.provider, 40), oneLine(entry.status, 40)];
  return { url, provider, status, retrievedAt: utcMinute(entry.retrieved_at) };
}

function webUrl(value: unknown): string | null {
  if (typeof value !== 'string' || value.length > LONGEST_URL || !URL.canParse(value)) {
    return null;
  }
  const url = new URL(value);
  return ['http:', 'https:'].includes(url.protocol) && !url.username && !url.password ? url.href : null;
}

function utcMinute(value: unknown): string | undefined {
  const time = typeof value === 'string' && /^\d{4}-\d\d-\d\dT/.test(value) ? Date.parse(value) : NaN;
  return Number.isNaN(time) ? undefined : `${new Date(time).toISOString().slice(0, 16).replace('T', ' ')} UTC`;
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}
