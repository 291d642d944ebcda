import type { ParentView } from '../../contract/rpc.ts';
import type { TaskDetail } from '../../contract/views.ts';

export interface BoardProps {
  readonly parentId: string;
  readonly view: ParentView;
}

export interface DetailProps {
  readonly parentId: string;
  readonly task: TaskDetail;
}
