/** The WebUI module. A plugin that throws here, or waits for a service, blanks the host's whole UI. */

import type { ComponentType, ReactNode } from 'react';
import { messageOf } from '../core/refusal.ts';
import { Badge } from './badge.tsx';
import { CommandCard, UnseenReply } from './command-reply.tsx';
import { HostProvider, NAMESPACE } from './context.tsx';
import { type ClientContext, SERVICES } from './host.ts';
import { en } from './locales/en.ts';
import { zh } from './locales/zh.ts';
import { Panel } from './panel/panel.tsx';
import { SettingsPage } from './settings/page.tsx';
import panelStyles from './styles/panel.css';
import partStyles from './styles/parts.css';
import settingsStyles from './styles/settings.css';
import { TOOLS, toolCard } from './tool-card.tsx';

function guarded(what: string, start: () => unknown): unknown {
  try {
    return start();
  } catch (error) {
    console.error(`dsh-sisyphus: ${what} is not available: ${messageOf(error)}`);
    return undefined;
  }
}

function mount(ctx: ClientContext): void {
  ctx.effect(() => ctx.locale.register(NAMESPACE, { en, zh }));
  ctx.effect(() => {
    const style = document.createElement('style');
    style.textContent = [partStyles, panelStyles, settingsStyles].join('\n');
    document.head.append(style);
    return () => style.remove();
  });
  const t = ctx.locale.bind(NAMESPACE);

  function fill<Props extends object>(
    name: string,
    options: object,
    View: ComponentType<Props>,
  ): void {
    const WithHost = (props: Props): ReactNode => (
      <HostProvider ctx={ctx}>
        <View {...props} />
      </HostProvider>
    );
    const register = (): unknown =>
      ctx.slots.register({ name, locale: NAMESPACE, ...options }, WithHost);
    ctx.slots.inject(name, () => guarded(name, register) ?? (() => {}));
  }

  fill('conversation.view', { id: NAMESPACE, order: 20, label: () => t('tab') }, Panel);
  fill('conversation.session.header.actions', { id: NAMESPACE, order: 15 }, Badge);
  fill('settings.section', { id: NAMESPACE, order: 25, label: () => 'Sisyphus' }, SettingsPage);
  fill('conversation.chat.commandview', { key: 'sisyphus' }, CommandCard);
  fill('conversation.input.dock', { id: NAMESPACE, order: 15 }, UnseenReply);
  for (const key of TOOLS) fill('tool.call.toolview', { key }, toolCard(key));
}

export function apply(ctx: ClientContext): void {
  ctx.inject(SERVICES, (scoped) => void guarded('the WebUI module', () => mount(scoped)));
}
