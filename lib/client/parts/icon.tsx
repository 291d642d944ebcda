import type { ReactNode } from 'react';

const RING = 'M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 0 0 0-12.5Z';

/** Each status has a shape of its own. dsh's icon names differ by version, so these are drawn here. */
const PATHS = {
  due: 'M8 5.5a2.5 2.5 0 1 0 0 5a2.5 2.5 0 0 0 0-5Z',
  message: 'M2 3h12v8H7l-3 2.75V11H2Z',
  queued: `${RING}M8 4.75V8l2 1.5`,
  running: 'M8 1.75A6.25 6.25 0 1 1 1.75 8',
  waiting: `${RING}M6.25 6.5A1.75 1.75 0 1 1 8 8.25v.5M8 11.1v.1`,
  checking: 'M2 3h12v10H2ZM4.75 6l2 2-2 2M8.5 10h2.75',
  reviewing:
    'M1.25 8C3 4.75 5.25 3.5 8 3.5s5 1.25 6.75 4.5C13 11.25 10.75 12.5 8 12.5S3 11.25 1.25 8ZM8 6.25a1.75 1.75 0 1 0 0 3.5a1.75 1.75 0 0 0 0-3.5Z',
  landing: 'M8 2v8M4.75 7L8 10.25L11.25 7M2.5 13.5h11',
  undone: 'M5.5 2.75L2.5 5.75l3 3M2.5 5.75h7.25a3.75 3.75 0 0 1 0 7.5H6',
  done: `${RING}M5.25 8.25l2 2 3.5-4`,
  failed: `${RING}M5.75 5.75l4.5 4.5M10.25 5.75l-4.5 4.5`,
  cancelled: `${RING}M3.75 12.25l8.5-8.5`,
  paused: 'M5.5 3.5v9M10.5 3.5v9',
  warning: 'M8 2l6.5 11.5h-13ZM8 6.5v3M8 11.5v.1',
  info: `${RING}M8 7.5V11M8 5.1v.1`,
  plan: 'M1.75 6h4v4h-4ZM10.25 2h4v4h-4ZM10.25 10h4v4h-4ZM5.75 8H8M10.25 4H8v8h2.25',
  open: 'M4 6l4 4 4-4',
  close: 'M4 4l8 8M12 4l-8 8',
} as const;

export type IconName = keyof typeof PATHS;

export const Icon = ({ name }: { name: IconName }): ReactNode => (
  <svg className="sy-icon" data-icon={name} viewBox="0 0 16 16" aria-hidden="true">
    <path d={PATHS[name]} />
  </svg>
);
