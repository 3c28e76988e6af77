import picomatch from 'picomatch';

export interface Overridable<Options> {
  overrides?: { files?: string | string[]; excludeFiles?: string | string[]; options?: Options }[];
}

/** The options for one file, from a configuration in the form that Prettier and oxfmt share. */
export function withOverrides<Options extends object>(config: Options & Overridable<Options>, path: string): Options {
  const matches = (globs: string | string[] = []): boolean =>
    [globs].flat().some((glob) => picomatch.isMatch(path, glob, { dot: true, basename: !glob.includes('/') }));
  const { overrides = [], ...options } = config;
  const matching = overrides.filter(({ files, excludeFiles }) => matches(files) && !matches(excludeFiles));
  return Object.assign(options, ...matching.map((it) => it.options));
}
