import React, { useEffect, useId, useRef } from 'react';

import { Button, Chip, onEnter } from '../parts';
import { useStore } from '../store';
import type { Field, Provider, SetupModel } from './model';
import { Feedback } from './status';

export function ProviderFields({ model, provider }: { model: SetupModel; provider: Provider }) {
  return (
    <>
      {provider.fields.map((field) => (
        <FieldRow key={field.name} model={model} provider={provider} field={field} />
      ))}
    </>
  );
}

function FieldRow({ model, provider, field }: { model: SetupModel; provider: Provider; field: Field }) {
  const { snapshot, outcome } = useStore(model);
  const id = useId();
  // React never holds the text: it would copy a key into the page, as the value attribute.
  const input = useRef<HTMLInputElement>(null);
  const { name, secret } = field;
  const waiting = outcome?.place === name && outcome.state === 'waiting';
  const isInKeyFile = field.origin === 'credentials file';
  const canTest = field.set && field === provider.fields[0];
  const canRemove = secret && isInKeyFile;

  function save() {
    const value = input.current?.value.trim() ?? '';
    if (!secret) {
      void model.act(name, 'set_value', { name, value });
    } else if (input.current && value) {
      input.current.value = '';
      void model.act(name, 'save_key', { name, key: value });
    }
  }

  function remove() {
    input.current?.focus();
    void model.act(name, 'remove_key', { name });
  }

  const unset = snapshot?.key_optional ? 'A key is optional' : 'Paste it, then Enter';
  return (
    <div className="kin-field">
      <div className="kin-row">
        <label htmlFor={id} className="kin-grow">
          {provider.label} {field.label}
        </label>
        {field.set && <Chip tone="good">{isInKeyFile || field.origin === 'settings' ? 'saved' : field.origin}</Chip>}
      </div>
      <div className="kin-row">
        <SyncedInput
          inputRef={input}
          saved={field.value ?? ''}
          id={id}
          type={secret ? 'password' : 'text'}
          placeholder={secret ? (field.set ? 'Paste to replace it' : unset) : undefined}
          onKeyDown={onEnter(save)}
        />
        <Button onClick={save} aria-label={`Save ${provider.label} ${field.label}`}>
          Save
        </Button>
      </div>
      {!field.set && field.help && <p className="kin-hint">{field.help}</p>}
      {(canTest || canRemove) && (
        <div className="kin-row">
          {canTest && (
            <Button
              waiting={waiting}
              title="Makes one small search, which the provider may bill"
              aria-label={`Test ${provider.label}`}
              onClick={() => void model.act(name, 'try_provider', { provider: provider.id })}
            >
              Test
            </Button>
          )}
          {canRemove && (
            <Button aria-label={`Remove ${provider.label} ${field.label}`} onClick={remove}>
              Remove
            </Button>
          )}
        </div>
      )}
      <Feedback model={model} place={name} />
    </div>
  );
}

interface SyncedInputProps extends React.InputHTMLAttributes<HTMLInputElement> {
  inputRef: React.RefObject<HTMLInputElement>;
  saved: string;
}

/** Shows the saved value whenever that changes, and otherwise leaves what is being typed alone. */
export function SyncedInput({ inputRef, saved, ...rest }: SyncedInputProps) {
  useEffect(() => {
    if (inputRef.current) {
      inputRef.current.value = saved;
    }
  }, [inputRef, saved]);
  return <input ref={inputRef} autoComplete="off" spellCheck={false} {...rest} />;
}
