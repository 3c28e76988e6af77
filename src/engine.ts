// Everything that needs the compiler. Front ends load this bundle only when they have work for it.
export { loadWorkspace, Workspace, type WorkspaceOptions } from './workspace/workspace.js';
