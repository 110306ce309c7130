import React, { useId, useState } from 'react';

import { Notice } from '../parts';
import { useStore } from '../store';
import { ProviderFields } from './fields';
import { GatewayLogin } from './gateway';
import type { Provider, SetupModel, Snapshot } from './model';
import { Feedback } from './status';

export function SettingsView({ model }: { model: SetupModel }) {
  const { snapshot } = useStore(model);
  if (!snapshot) {
    return null;
  }
  const withKeys = snapshot.providers.filter((each) => each.fields.some((field) => field.secret));
  const shown = snapshot.providers.find((each) => each.id === snapshot.chosen) ?? withKeys[0];
  return (
    <>
      <Picker model={model} snapshot={snapshot} />
      {shown && <ProviderFields model={model} provider={shown} />}
      <details className="kin-more">
        <summary>Keys for other providers</summary>
        {withKeys.map((each) => each !== shown && <ProviderFields key={each.id} model={model} provider={each} />)}
      </details>
      <GatewayLogin model={model} gateway={snapshot.gateway} />
      {snapshot.broken.map(({ name, error }) => (
        <Notice key={name} tone="warn">{`The plugin ${name} is broken: ${error}`}</Notice>
      ))}
    </>
  );
}

function Picker({ model, snapshot }: { model: SetupModel; snapshot: Snapshot }) {
  const id = useId();
  const { outcome } = useStore(model);
  const [picked, setPicked] = useState<string | null>(null);
  const chosen = picked ?? snapshot.chosen ?? '';
  const provider = snapshot.providers.find((each) => each.id === chosen);

  async function choose(choice: string) {
    setPicked(choice);
    await model.act('picker', 'choose_provider', { provider: choice });
    setPicked((latest) => (latest === choice ? null : latest));
  }

  return (
    <div className="kin-field">
      <label htmlFor={id}>Provider</label>
      <select id={id} value={chosen} onChange={(event) => void choose(event.target.value)}>
        <option value="">Automatic</option>
        {snapshot.providers.map((each) => (
          <option key={each.id} value={each.id}>
            {each.label} · {stateOf(each)}
          </option>
        ))}
        {chosen && !provider && <option value={chosen}>{chosen} · not installed here</option>}
      </select>
      <p className="kin-hint">{chosen ? provider?.description : 'Uses your own keys, or your team’s gateway.'}</p>
      {outcome?.state === 'failed' && <Feedback model={model} place="picker" />}
    </div>
  );
}

function stateOf(provider: Provider): string {
  return provider.configured ? 'ready' : provider.hosted ? 'on the gateway' : 'not set up';
}
