import type { ReactNode } from 'react';

interface Props {
  readonly head: readonly string[];
  readonly rows: readonly (readonly ReactNode[])[];
  /** Columns from this one on hold numbers. */
  readonly numbersFrom?: number;
}

export function Table({ head, rows, numbersFrom = Infinity }: Props): ReactNode {
  const classOf = (column: number): string | undefined =>
    column >= numbersFrom ? 'sy-number' : undefined;
  return (
    <div className="sy-table">
      <table>
        <thead>
          <tr>
            {[...head.entries()].map(([column, title]) => (
              <th key={column} scope="col" className={classOf(column)}>
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {[...rows.entries()].map(([row, cells]) => (
            <tr key={row}>
              {[...cells.entries()].map(([column, cell]) => (
                <td key={column} className={classOf(column)} data-column={head[column]}>
                  <div>{cell}</div>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
