// Functions that fixes call: at the end of the one file that can need them, or else in one generated module.
import { ts } from 'ts-morph';
import type { Part } from '../edit/edits.js';
import { SCOPE } from '../sdk/packages.js';
import type { Home } from '../sdk/v1-modules.js';
import { isTestPath } from '../syntax/source.js';
import type { FileContext } from './file-context.js';
import type { GeneratedModule } from './generated.js';
import type { Subproject } from './subproject.js';

/** What the code of a helper is written with, wherever it goes. */
export interface HelperWriter {
  subproject: Subproject;
  /** The name of another helper of the same module. */
  use(helper: SharedHelper): string;
  value(name: string, home?: Home): string;
  type(name: string, home?: Home): string;
  /** The name of zod's `z`. */
  zod(specifier: string): string;
  typed(annotation: string): string;
  /** A doc comment. The tags are for JavaScript. */
  doc(text: string, ...tags: string[]): string;
}

export interface SharedHelper {
  name: string;
  module: HelperModule;
  /** The doc comment and the declaration, which starts a line with `function` or `async function`. */
  code(name: string, writer: HelperWriter): string;
}

export class HelperModule implements GeneratedModule {
  private readonly uses = (_: Subproject): [FileContext, string, SharedHelper][] => [];
  private readonly isShared = ({ sources }: Subproject): boolean =>
    !this.mayNeed || sources.filter(({ text }) => this.mayNeed?.test(text)).length > 1;

  constructor(
    readonly name: string,
    /** Matches the text of every file that may need one of its helpers. Without it, they always go into the module. */
    private readonly mayNeed?: RegExp,
  ) {}

  /** The name by which `file` can call the helper. */
  nameIn(file: FileContext, helper: SharedHelper): string {
    const { subproject, imports } = file;
    if (subproject.fact(this.isShared)) {
      const local = imports.need(this, helper.name, false);
      subproject.fact(this.uses).push([file, local, helper]);
      return local;
    }
    return file.helper(helper.name, (name) =>
      helper.code(name, {
        subproject,
        use: (other) => this.nameIn(file, other),
        value: (it, home) => imports.value(it, home),
        type: (it, home) => imports.type(it, home),
        zod: (specifier) => imports.zod(file.source.tree, specifier),
        typed: (annotation) => file.typed(annotation),
        doc: (text, ...tags) => docFor(file, text, tags),
      }),
    );
  }

  /** Holds only the helpers that the fixes call. */
  write(user: FileContext): string {
    const { subproject, source, imports } = user;
    const uses = subproject.fact(this.uses).filter(([file, local]) => file.writes(local));
    const exported = new Set(uses.map(([, , helper]) => helper));
    const hasClient = uses.some(([file]) => file.imports.side === 'client' && !isTestPath(file.source.path));
    const specifierOf = (home: Home = 'shared'): string =>
      `${SCOPE}/${home.replace('shared', hasClient ? 'client' : imports.side)}`;
    const needs = new Map<string, Set<string>>();
    const need = (binding: string, from: string): string => {
      needs.set(from, (needs.get(from) ?? new Set()).add(binding));
      return binding.replace('type ', '');
    };
    const helpers = new Set(exported);
    const writer: HelperWriter = {
      subproject,
      use: (helper) => helpers.add(helper) && helper.name,
      value: (name, home) => need(name, specifierOf(home)),
      type: (name, home) =>
        source.isTypeScript ? need(`type ${name}`, specifierOf(home)) : `import('${specifierOf(home)}').${name}`,
      zod: (specifier) => need('z', specifier),
      typed: (annotation) => user.typed(annotation),
      doc: (text, ...tags) => docFor(user, text, tags),
    };
    const declarations: string[] = [];
    for (const helper of helpers) {
      const code = helper.code(helper.name, writer);
      const isExported = exported.has(helper) && !imports.isCommonJs;
      if (/^const /m.test(code)) declarations.unshift(code);
      else declarations.push(isExported ? code.replace(/^(?=(async )?function )/gm, 'export ') : code);
    }
    const loads = [...needs].map(([from, bindings]) => printLoad(from, [...bindings], imports.isCommonJs));
    const names = [...exported].map(({ name }) => name).join(', ');
    const blocks = [loads.join('\n'), ...declarations, imports.isCommonJs ? `module.exports = { ${names} };` : ''];
    return `${blocks.filter(Boolean).join('\n\n')}\n`;
  }
}

function docFor({ source }: FileContext, text: string, tags: string[]): string {
  const lines = [...text.split('\n'), ...(source.isTypeScript ? [] : tags)];
  return lines.length === 1 ? `/** ${text} */` : `/**\n${lines.map((line) => ` * ${line}\n`).join('')} */`;
}

function printLoad(from: string, bindings: string[], isCommonJs: boolean): string {
  const bare = (binding: string): string => binding.replace('type ', '');
  const kept = bindings
    .filter((it) => it === bare(it) || !bindings.includes(bare(it)))
    .sort((a, b) => bare(a).localeCompare(bare(b), 'en'));
  if (isCommonJs) return `const { ${kept.join(', ')} } = require('${from}');`;
  const isTypeOnly = kept.every((it) => it !== bare(it));
  return `import ${isTypeOnly ? 'type ' : ''}{ ${(isTypeOnly ? kept.map(bare) : kept).join(', ')} } from '${from}';`;
}

export function helperIn(file: FileContext, helper: SharedHelper): string {
  return helper.module.nameIn(file, helper);
}

/** A call of the helper on `argument`, which then needs no parentheses of its own. */
export function helperCall(file: FileContext, helper: SharedHelper, argument: ts.Node, ...rest: Part[]): Part[] {
  const inner = ts.isParenthesizedExpression(argument) ? argument.expression : argument;
  return [`${helperIn(file, helper)}(`, inner, ...rest, ')'];
}
