import type { FormatConfig } from 'oxfmt';
import picomatch from 'picomatch';
import type { ConfigFiles } from './config-files.js';

interface Section {
  /** Absent for what stands before the first section. */
  matches?: (path: string) => boolean;
  values: Record<string, string>;
}

function sectionsOf(text: string): Section[] {
  const sections: Section[] = [{ values: {} }];
  for (const line of text.split('\n').map((it) => it.trim())) {
    const glob = /^\[(.+)\]$/.exec(line)?.[1]?.replace(/\*\*(?=[^/])/g, '**/*');
    const [, key, value] = /^(\w+)\s*[=:]\s*(\w+)/.exec(line.toLowerCase()) ?? [];
    if (glob) {
      const pattern = glob.includes('/') ? glob.replace(/^\/(?=.)/, '') : `**/${glob}`;
      sections.push({ matches: picomatch(pattern, { dot: true }), values: {} });
    } else if (key && value) (sections.at(-1) as Section).values[key] = value;
  }
  return sections;
}

/** What the .editorconfig files around `path` say about it. */
export function editorConfigFor(files: ConfigFiles, path: string): FormatConfig {
  let values: Record<string, string> = {};
  for (const config of files.around(path, ['.editorconfig'])) {
    const sections = files.once(config, () => sectionsOf(files.text(config)));
    const matching = sections.filter(({ matches }) => matches?.(files.seenFrom(config, path)));
    values = Object.assign({}, ...matching.map((it) => it.values), values);
    if (sections[0]?.values.root === 'true') break;
  }
  const { indent_style: style, indent_size: size, tab_width: tab, max_line_length: length } = values;
  const tabWidth = style === 'tab' ? Number(tab) || Number(size) : Number(size) || Number(tab);
  return {
    ...((style === 'tab' || style === 'space') && { useTabs: style === 'tab' }),
    ...(tabWidth > 0 && { tabWidth }),
    ...(Number(length) > 0 && { printWidth: Number(length) }),
  };
}
