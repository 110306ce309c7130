import React, { useId, useRef } from 'react';

import { Button, Chip, onEnter, WebLink } from '../parts';
import { useStore } from '../store';
import { SyncedInput } from './fields';
import type { Gateway, SetupModel } from './model';
import { Feedback } from './status';

export function GatewayLogin({ model, gateway }: { model: SetupModel; gateway: Gateway }) {
  const { outcome } = useStore(model);
  const id = useId();
  const input = useRef<HTMLInputElement>(null);
  const { pending, logged_in: isLoggedIn } = gateway;
  const waiting = outcome?.place === 'gateway' && outcome.state === 'waiting';
  const isIdle = !pending && !isLoggedIn;

  function proceed() {
    if (isIdle) {
      void model.act('gateway', 'begin_login', { url: input.current?.value.trim() ?? '' });
    } else {
      void model.act('gateway', pending ? 'cancel_login' : 'log_out');
    }
  }

  return (
    <div className="kin-field">
      <div className="kin-row">
        <label htmlFor={id} className="kin-grow">
          Team gateway
        </label>
        {isLoggedIn && <Chip tone="good">logged in</Chip>}
      </div>
      <div className="kin-row">
        <SyncedInput
          inputRef={input}
          saved={gateway.url ?? ''}
          id={id}
          placeholder="https://…"
          readOnly={!isIdle}
          onKeyDown={isIdle && !waiting ? onEnter(proceed) : undefined}
        />
        <Button waiting={waiting} onClick={proceed}>
          {pending ? 'Cancel' : isLoggedIn ? 'Log out' : 'Log in'}
        </Button>
      </div>
      {pending && (
        <div className="kin-notice kin-tone-info" role="status">
          Give this code to the gateway’s operator:
          <p className="kin-user-code">{pending.user_code}</p>
          Waiting for them to <WebLink url={pending.verification_uri}>approve it</WebLink>.
        </div>
      )}
      <Feedback model={model} place="gateway" />
    </div>
  );
}
