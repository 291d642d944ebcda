import { memo, type ReactNode } from 'react';
import { useHost } from '../context.tsx';
import { Table } from '../parts/table.tsx';
import { type Block, blocksOf } from './report-blocks.ts';

function BlockView({ block }: { block: Block }): ReactNode {
  switch (block.kind) {
    case 'heading':
      return <h3>{block.text}</h3>;
    case 'paragraph':
      return <p className="sy-text">{block.text}</p>;
    case 'list':
      return (
        <ul>
          {[...block.items.entries()].map(([index, item]) => (
            <li key={index} className="sy-text">
              {item}
            </li>
          ))}
        </ul>
      );
    case 'table':
      return <Table head={block.head} rows={block.rows} />;
  }
}

export const Report = memo(({ markdown }: { markdown: string }): ReactNode => {
  const { t } = useHost();
  return (
    <section className="sy-report sy-stack" aria-label={t('detail.report')}>
      {[...blocksOf(markdown).entries()].map(([index, block]) => (
        <BlockView key={index} block={block} />
      ))}
    </section>
  );
});
