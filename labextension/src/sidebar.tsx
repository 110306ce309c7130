import { ReactWidget } from '@jupyterlab/ui-components';
import React from 'react';
import { flushSync } from 'react-dom';

import { researchIcon } from './icon';
import { Section } from './parts';
import type { Request } from './request';
import { SearchView } from './search/view';
import { SetupModel } from './setup/model';
import { StatusCard } from './setup/status';
import { SettingsView } from './setup/view';
import type { SourcesModel } from './sources/model';
import { SourcesView } from './sources/view';
import { Store, useStore } from './store';

export type SectionName = 'settings' | 'search' | 'sources';
type OpenSections = Record<SectionName, boolean>;

interface Parts {
  request: Request;
  sources: SourcesModel;
  insert: (code: string) => Promise<void>;
}

export class Sidebar extends ReactWidget {
  private readonly sections = new Store<OpenSections>({ settings: false, search: true, sources: true });
  private readonly setup: SetupModel;

  constructor(private readonly parts: Parts) {
    super();
    this.setup = new SetupModel(parts.request, () => this.isVisible);
    this.id = 'kin-sidebar';
    this.title.icon = researchIcon;
    this.title.caption = 'Web research';
    this.addClass('kin-sidebar');
    this.node.setAttribute('role', 'region');
    this.node.setAttribute('aria-label', 'Web research');
  }

  /** Opens a section, and puts the keyboard's focus on its first control. */
  async goTo(name: SectionName): Promise<void> {
    await this.renderPromise;
    if (name === 'settings') {
      await this.loadStatus();
    }
    flushSync(() => this.sections.update({ [name]: true }));
    const first = this.node.querySelector<HTMLElement>(`#kin-section-${name} :is(input, select, button)`);
    first?.focus();
    if (first instanceof HTMLInputElement) {
      first.select();
    }
  }

  protected override onAfterShow(): void {
    void this.loadStatus();
  }

  /** Someone who can't search yet is shown the settings, once. */
  private async loadStatus(): Promise<void> {
    const isFirst = !this.setup.state.snapshot;
    await this.setup.refresh();
    if (isFirst && this.setup.state.snapshot?.connected === false) {
      this.sections.update({ settings: true });
    }
  }

  protected override render(): React.ReactElement {
    return <Contents {...this.parts} setup={this.setup} sections={this.sections} />;
  }
}

function Contents({
  request,
  sources,
  insert,
  setup,
  sections,
}: Parts & { setup: SetupModel; sections: Store<OpenSections> }) {
  const open = useStore(sections);
  const section = (name: SectionName) => ({
    name,
    open: open[name],
    onToggle: () => sections.update({ [name]: !open[name] }),
  });
  return (
    <>
      <h2 className="kin-sidebar-title">Web research</h2>
      <StatusCard model={setup} />
      <Section title="Settings" {...section('settings')}>
        <SettingsView model={setup} />
      </Section>
      <Section title="Search" {...section('search')}>
        <SearchView request={request} insert={insert} />
      </Section>
      <Section title="Sources" {...section('sources')}>
        <SourcesView model={sources} />
      </Section>
    </>
  );
}
