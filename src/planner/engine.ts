// Everything that needs the compiler. Front ends load this bundle only when they have work for it.

export { rules } from '../../transforms/index.js';
export { loadWorkspace, Workspace, type WorkspaceOptions } from '../workspace/workspace.js';
export { planMigration } from './plan-migration.js';
