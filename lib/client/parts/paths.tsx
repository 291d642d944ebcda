import type { ReactNode } from 'react';
import { useFirst } from './section.tsx';

interface Props {
  readonly label: string;
  readonly paths?: readonly string[];
}

export function Paths({ label, paths = [] }: Props): ReactNode {
  const [shown, more] = useFirst(paths, 10);
  if (paths.length === 0) return null;
  return (
    <div>
      <p className="sy-dim">{label}</p>
      <ul aria-label={label}>
        {shown.map((path) => (
          <li key={path} className="sy-text sy-mono">
            {path}
          </li>
        ))}
      </ul>
      {more}
    </div>
  );
}
