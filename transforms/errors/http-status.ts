import { ts } from 'ts-morph';
import { type Edit, type Part, replace } from '../../src/edit/edits.js';
import type { FileContext } from '../../src/rule/file-context.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import { helperCall, helperIn } from '../../src/rule/shared-helpers.js';
import {
  type Access,
  assignedTo,
  bindingKey,
  contains,
  enclosingFunction,
  isAccess,
  isRepeatable,
  outermost,
  takesAnyExpression,
  unwrap,
} from '../../src/syntax/nodes.js';
import { findSdk, narrowingsOf } from '../../src/trace/index.js';
import { classTests, comparedWith, constantNumber, isTiedToCode } from './comparisons.js';
import { errorsToldByShape } from './error-shape.js';
import { HTTP_STATUS_OF, IS_HTTP_ERROR } from './helpers.js';
import { isCaughtFromRequest, mayComeFromRequest, usesHttpClient } from './requests.js';

const message = 'The HTTP status of an error is in `status`, not `code`';
const CLASS = 'SdkHttpError';

/** Whether the error is surely of the class, or only may be. */
function classOf({ trace }: FileContext, error: ts.Node): { isSure: boolean; v1: boolean } | undefined {
  const typed = findSdk(trace.shallow(error), CLASS);
  const guards = narrowingsOf(trace, error).filter(({ className }) => className === CLASS);
  const known = guards.find(({ isSure }) => isSure) ?? guards[0];
  return typed
    ? { isSure: trace.shallow(error).every((it) => it === typed || it.kind === 'primitive'), v1: typed.v1 }
    : known;
}

function takesStatus({ trace }: FileContext, read: ts.Node): boolean {
  return comparedWith(trace, read).some((other) => {
    const number = constantNumber(trace, other) ?? 0;
    return number >= 400 && number <= 600;
  });
}

/** In code that has the v2 class already, one comparison with a status shows what its neighbours mean too. */
function meansStatus(file: FileContext, read: Access): boolean {
  const scope = enclosingFunction(read) ?? file.source.tree;
  return file.source
    .accesses('code')
    .some((it) => contains(scope, it) && it.getText() === read.getText() && takesStatus(file, it));
}

/** The tests for the class that an unexpected content type, which had the status -1, has to go on passing. */
function testsToWiden(file: FileContext): ts.BinaryExpression[] {
  const { source, trace, subproject } = file;
  return classTests(source, ['StreamableHTTPError']).filter((test) => {
    if (!trace.sdk(test.right, `typeof ${CLASS}`)?.v1 || !mayComeFromRequest(subproject, test.left)) return false;
    return !isTiedToCode(test, (read) => takesStatus(file, read));
  });
}

function statusFix(file: FileContext, read: Access, widened: ts.Node[]): Edit | undefined {
  const { trace, subproject } = file;
  const error = read.expression;
  const known = classOf(file, error);
  const guard = narrowingsOf(trace, error).find(({ test }) => widened.includes(test));
  if (guard) {
    const status = [`${helperIn(file, HTTP_STATUS_OF)}(`, error, ')'];
    if (guard.isSure) return replace(read, ...status);
    return choice(read, [`${helperIn(file, IS_HTTP_ERROR)}(`, error, ') ? ', ...status, ` : ${read.getText()}`]);
  }
  if (known?.isSure)
    return known.v1 || meansStatus(file, read)
      ? replace(
          ts.isPropertyAccessExpression(read) ? read.name : read.argumentExpression,
          ts.isPropertyAccessExpression(read) ? 'status' : file.layout.string('status'),
        )
      : undefined;
  const { parent } = outermost(read);
  const isDone = ts.isConditionalExpression(parent) && parent.condition.getText().includes(CLASS);
  if (isDone || !isRepeatable(error) || !subproject.sharedFact(usesHttpClient)) return undefined;
  if (!known?.v1) {
    const isOtherClass = narrowingsOf(trace, error).some(({ isSure }) => isSure);
    const isUntraced = (): boolean =>
      trace
        .values(error)
        .every(({ kind }) => kind === 'caught' || kind === 'unknown' || kind === 'declared' || kind === 'primitive');
    if (
      isOtherClass ||
      !takesStatus(file, read) ||
      !(isCaughtFromRequest(subproject, error) || (isUntraced() && mayComeFromRequest(subproject, error)))
    )
      return undefined;
  }
  const subject = unwrap(error).getText();
  return choice(read, [`${subject} instanceof ${file.imports.value(CLASS)} ? ${subject}.status : `, read]);
}

function choice(read: Access, either: Part[]): Edit {
  return takesAnyExpression(read) && !ts.isConditionalExpression(read.parent)
    ? replace(read, ...either)
    : replace(read, '(', ...either, ')');
}

function construction(file: FileContext, { arguments: list }: ts.NewExpression): Edit[] {
  const [status, text] = list ?? [];
  if (!status || !text) return [];
  const code = `${file.imports.value('SdkErrorCode')}.ClientHttpNotImplemented`;
  const gap = file.layout.gapBefore(text);
  const data = status.getText() === 'status' ? ['status'] : ['status: ', status.getText()];
  return [replace(status, code), replace(text, text, `,${gap}`, ...file.layout.braces(...data))];
}

export const httpStatus: Rule = {
  id: 'http-status',
  summary: 'Read the HTTP status of an error from `status`',
  details: `\`StreamableHTTPError\` is \`SdkHttpError\`, whose \`code\` is a string. This also covers code that compares the \`code\` of a
caught error with a status and names no class. A test for the class that asks for no status also takes an unexpected content
type, as it did.`,
  trigger:
    /\bStreamableHTTPError\b|\bcode\b[^\n]{0,12}\b[45]\d\d\b|\b[45]\d\d\b[^\n]{0,40}\.code\b|switch \([^\n]*\.code\)/,
  *check(file): Iterable<Report> {
    const { source, trace } = file;
    const namesClass = /StreamableHTTPError|SdkHttpError/.test(source.text);
    if (!namesClass && !file.subproject.sharedFact(usesHttpClient)) return;
    const widened = testsToWiden(file);
    for (const test of widened)
      yield {
        at: test,
        message: 'In v2, an unexpected content type is not an SdkHttpError',
        fix: [replace(test, ...helperCall(file, IS_HTTP_ERROR, test.left))],
      };
    const bridged = file.subproject.fact(errorsToldByShape);
    for (const read of source.accesses('code').filter((it) => !bridged.has(it.expression))) {
      const edit = assignedTo(read) || file.isDropped(read) ? undefined : statusFix(file, read, widened);
      if (edit) yield { at: read, message, fix: [edit] };
    }
    for (const { parent } of namesClass ? source.named('code') : []) {
      if (!ts.isBindingElement(parent) || bindingKey(parent) !== 'code') continue;
      const owner = (parent.parent.parent as ts.VariableDeclaration).initializer;
      const known = owner && classOf(file, owner);
      if (!owner || !known?.isSure || !known.v1 || bridged.has(owner)) continue;
      if (narrowingsOf(trace, owner).some(({ test }) => widened.some((it) => it === test))) {
        const status = `code: ${helperIn(file, HTTP_STATUS_OF)}(${owner.getText()})`;
        const rest = parent.parent.elements.length > 1 ? ['...', owner, `, message: ${owner.getText()}.message, `] : [];
        yield { at: parent, message, fix: [replace(owner, ...file.layout.braces(...rest, status))] };
      } else
        yield {
          at: parent,
          message,
          fix: [parent.propertyName ? replace(parent.propertyName, 'status') : replace(parent.name, 'status: code')],
        };
    }
    for (const name of ['StreamableHTTPError', CLASS].flatMap((it) => source.named(it))) {
      const { parent } = isAccess(name.parent) ? name.parent : name;
      if (
        !ts.isNewExpression(parent) ||
        parent.arguments?.length !== 2 ||
        !trace.sdk(parent.expression, `typeof ${CLASS}`)
      )
        continue;
      yield { at: parent, message, fix: construction(file, parent) };
    }
  },
};
