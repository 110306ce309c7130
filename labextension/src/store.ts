import { useSyncExternalStore } from 'react';

/** State that both commands and components can change. */
export class Store<State extends object> {
  private readonly listeners = new Set<() => void>();

  constructor(public state: Readonly<State>) {}

  update(changes: Partial<State>): void {
    this.state = { ...this.state, ...changes };
    this.listeners.forEach((listener) => listener());
  }

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };
}

export function useStore<State extends object>(store: Store<State>): Readonly<State> {
  return useSyncExternalStore(store.subscribe, () => store.state);
}
