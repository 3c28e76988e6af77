// What the server adds to the protocol, for a front end that shows a preview and has buttons.

/** Takes `{ uri }`, as the action that was resolved last did, and gives the `Summary` of what the editor made of it. */
export const APPLIED_REQUEST = 'mcp-migrate/applied';

/** What the command would print, for someone who has no terminal. */
export interface Summary {
  /** `missing`: a part of the edit was left out. `unfinished`: places are left to do by hand. */
  state: 'done' | 'missing' | 'unfinished' | 'failed';
  /** It starts with what is left, since an editor may cut it off. */
  message: string;
  /** The command's whole report. */
  report?: string;
  /** Whether the list of problems has more to say. */
  hasPlaces: boolean;
  /** `folder` is absolute. */
  installs: { folder: string; manager: string }[];
}
