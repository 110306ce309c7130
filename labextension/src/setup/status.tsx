import React from 'react';

import { Notice, Prose } from '../parts';
import { useStore } from '../store';
import type { SetupModel } from './model';

// In place of the list of magics that would turn search on.
const STEPS_HERE = ' pick a provider that is ready, paste a key, or log in to your team’s gateway.';

export function StatusCard({ model }: { model: SetupModel }) {
  const { snapshot, error } = useStore(model);
  const tone = error ? 'bad' : snapshot?.connected ? 'good' : 'plain';
  return (
    <div className={`kin-status kin-tone-${tone}`} role="status">
      <p className="kin-status-title">{error ? 'Status unknown' : (snapshot?.headline ?? 'Loading…')}</p>
      <p className="kin-hint">
        <Prose text={error ?? snapshot?.detail.replace(/(\n- .*)+/, STEPS_HERE) ?? ''} />
      </p>
    </div>
  );
}

/** The outcome of the last action, if it began at this place. */
export function Feedback({ model, place }: { model: SetupModel; place: string }) {
  const { outcome } = useStore(model);
  if (outcome?.place !== place) {
    return null;
  }
  if (outcome.state === 'waiting') {
    return <progress aria-label="Working" />;
  }
  return outcome.message ? <Notice tone={outcome.state === 'done' ? 'good' : 'bad'}>{outcome.message}</Notice> : null;
}
