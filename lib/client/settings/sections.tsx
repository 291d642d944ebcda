import { type ReactNode, useState } from 'react';
import type { SettingsView } from '../../contract/rpc.ts';
import { ISOLATIONS, keyOf, MEASURES } from '../../contract/vocabulary.ts';
import { useHost } from '../context.tsx';
import { Switch } from '../parts/controls.tsx';
import { Section } from '../parts/section.tsx';
import { Table } from '../parts/table.tsx';
import { BindingInput, ModelSelect } from './binding.tsx';
import { Escalation } from './escalation.tsx';
import { ChecksInput, CommandInput, Field, type Form, LinesInput, NumberInput } from './fields.tsx';

const LIMITS = [
  'slots',
  'maxChildren',
  'stallSeconds',
  'checkSeconds',
  'maxRework',
  'maxDispatches',
  'retentionDays',
] as const;
const PRICES = ['input', 'cachedInput', 'output'] as const;

const BUILT_IN = [
  'apelles',
  'explore',
  'hephaestus',
  'hermes',
  'librarian',
  'looker',
  'oracle',
  'prometheus',
] as const;

const isBuiltIn = (name: string): name is (typeof BUILT_IN)[number] =>
  BUILT_IN.some((known) => known === name);

interface Props {
  readonly form: Form;
  readonly view: SettingsView;
}

function Roles({ form, view }: Props): ReactNode {
  const { t } = useHost();
  return (
    <Section title={t('settings.roles')}>
      <p className="sy-dim sy-text">
        {t('settings.rolesHint', { directory: view.rolesDirectory })}
      </p>
      <div>
        {view.roles.map(({ name, description, access, custom, binding }) => (
          <Field
            key={name}
            hint={!custom && isBuiltIn(name) ? t(`role.${name}`) : description}
            label={
              <>
                {name} <span className="sy-tag">{t(`access.${access}`)}</span>{' '}
                {custom && <span className="sy-tag">{t('settings.custom')}</span>}
              </>
            }
          >
            <BindingInput
              form={form}
              path={['roles', name]}
              name={name}
              blank={t('settings.sessionModel')}
              fromFile={binding}
            />
            <Escalation form={form} name={name} fromFile={binding.escalate} />
          </Field>
        ))}
      </div>
    </Section>
  );
}

function Checkouts({ form, view }: Props): ReactNode {
  const { t } = useHost();
  return (
    <Section title={t('settings.checkouts')}>
      <p className="sy-dim">{t('settings.checkoutsHint')}</p>
      <div>
        <Field label={t('settings.isolation')} hint={t('settings.isolationHint')}>
          <select
            className="sy-input"
            aria-label={t('settings.isolation')}
            value={String(form.own(['isolation']) ?? '')}
            onChange={({ target }) => form.edit([['isolation'], target.value || undefined])}
          >
            <option value="">
              {t('settings.default', { value: t(`isolation.${view.defaults.isolation}`) })}
            </option>
            {ISOLATIONS.map((name) => (
              <option key={name} value={name}>
                {t(`isolation.${name}`)}
              </option>
            ))}
          </select>
        </Field>
        <Field label={t('settings.setup')} hint={t('settings.setupHint')}>
          <CommandInput form={form} path={['setup']} label={t('settings.setup')} />
        </Field>
      </div>
    </Section>
  );
}

function Budgets({ form }: Props): ReactNode {
  const { t } = useHost();
  const rows = (['budget', 'taskBudget'] as const).map((key) => [
    t(`settings.${key}`),
    ...MEASURES.map((measure) => (
      <NumberInput
        key={measure}
        form={form}
        path={[key, measure]}
        label={`${t(`settings.${key}`)}: ${t(`unit.${measure}`)}`}
        blank={t('usage.unlimited')}
      />
    )),
  ]);
  return (
    <Section title={t('settings.budgets')}>
      <p className="sy-dim">{t('settings.budgetsHint')}</p>
      <Table
        head={[t('settings.scope'), ...MEASURES.map((measure) => t(`unit.${measure}`))]}
        rows={rows}
      />
    </Section>
  );
}

function Prices({ form, view }: Props): ReactNode {
  const { t } = useHost();
  const [added, setAdded] = useState(
    Object.keys({ ...view.effective.prices, ...(form.own(['prices']) ?? {}) }),
  );
  const names = [
    ...new Set([...form.models.filter(({ price }) => price).map(({ model }) => model), ...added]),
  ];
  const unpriced = form.models.filter(({ model }) => !names.includes(model));
  const rows = names.map((name) => [
    name,
    ...PRICES.map((key) => (
      <NumberInput
        key={key}
        form={form}
        path={['prices', name, key]}
        label={`${name}: ${t(`price.${key}`)}`}
      />
    )),
  ]);
  const add = unpriced.length > 0 && (
    <ModelSelect
      models={unpriced}
      label={t('settings.addPrice')}
      blank={t('settings.addPrice')}
      onChange={(entry) => entry && setAdded([...added, entry.model])}
    />
  );
  return (
    <Section title={t('settings.prices')} aside={add}>
      <p className="sy-dim">{t('settings.pricesHint')}</p>
      {rows.length > 0 && (
        <Table head={[t('field.model'), ...PRICES.map((key) => t(`price.${key}`))]} rows={rows} />
      )}
    </Section>
  );
}

function ProviderSlots({ form, view }: Props): ReactNode {
  const { t } = useHost();
  const listed = form.models.map(({ provider }) => keyOf(provider));
  const providers = new Set([...listed, ...Object.keys(view.effective.providerSlots)]);
  return [...providers].map((provider) => (
    <Field
      key={provider}
      label={t('settings.providerSlots', { provider })}
      hint={t('settings.providerSlotsHint')}
    >
      <NumberInput
        form={form}
        path={['providerSlots', provider]}
        label={t('settings.providerSlots', { provider })}
        blank={t('usage.unlimited')}
      />
    </Field>
  ));
}

export function Sections({ form, view }: Props): ReactNode {
  const { t } = useHost();
  const lines = (
    key:
      | 'deniedCommands'
      | 'trustedTools'
      | 'checkSecrets'
      | 'trustedWorkspaces'
      | 'tests'
      | 'reports'
      | 'protected',
  ): ReactNode => (
    <Field label={t(`settings.${key}`)} hint={t(`settings.${key}Hint`)}>
      <LinesInput form={form} path={[key]} label={t(`settings.${key}`)} />
    </Field>
  );
  const toggle = (key: 'approvePlans' | 'parallelChecks' | 'lessons', label: string): ReactNode => (
    <Switch
      label={label}
      isOn={Boolean(form.own([key]) ?? view.defaults[key])}
      onChange={(isOn) => form.edit([[key], isOn === view.defaults[key] ? undefined : isOn])}
    />
  );
  return (
    <>
      <Roles form={form} view={view} />
      <Section title={t('settings.limits')}>
        <div>
          {LIMITS.map((key) => (
            <Field key={key} label={t(`settings.${key}`)} hint={t(`settings.${key}Hint`)}>
              <NumberInput form={form} path={[key]} label={t(`settings.${key}`)} />
            </Field>
          ))}
          <ProviderSlots form={form} view={view} />
          {lines('deniedCommands')}
          {lines('trustedTools')}
          {lines('checkSecrets')}
        </div>
      </Section>
      <Checkouts form={form} view={view} />
      <Section title={t('settings.rules')}>
        <p className="sy-dim">{t('settings.rulesHint')}</p>
        <div>
          <Field label={t('settings.approvePlans')} hint={t('settings.approvePlansHint')}>
            {toggle('approvePlans', t('settings.askFirst'))}
          </Field>
          <Field label={t('settings.checks')} hint={t('settings.checksHint')}>
            <ChecksInput form={form} label={t('settings.checks')} />
          </Field>
          <Field label={t('settings.parallelChecks')} hint={t('settings.parallelChecksHint')}>
            {toggle('parallelChecks', t('settings.sideBySide'))}
          </Field>
          {lines('tests')}
          {lines('reports')}
          {lines('protected')}
        </div>
      </Section>
      <Budgets form={form} view={view} />
      <Prices form={form} view={view} />
      <Section title={t('settings.notifications')}>
        <Field label={t('settings.notify')} hint={t('settings.notifyHint')}>
          <CommandInput form={form} path={['notify']} label={t('settings.notify')} />
        </Field>
      </Section>
      <Section title={t('tool.deep_review')}>
        <div>
          {(['flagship', 'workhorse'] as const).map((tier) => (
            <Field key={tier} label={t(`settings.${tier}`)}>
              <BindingInput
                form={form}
                path={['reviewModels', tier]}
                name={tier}
                blank={t('settings.oracleModel')}
              />
            </Field>
          ))}
          {lines('trustedWorkspaces')}
        </div>
      </Section>
      <Section title={t('lessons.title')} aside={toggle('lessons', t('lessons.use'))}>
        <p className="sy-dim">{t('lessons.hint')}</p>
      </Section>
    </>
  );
}
