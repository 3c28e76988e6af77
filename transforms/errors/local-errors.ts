import { ts } from 'ts-morph';
import { type Edit, replace, wrap } from '../../src/edit/edits.js';
import type { FileContext } from '../../src/rule/file-context.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import { helperCall, helperIn } from '../../src/rule/shared-helpers.js';
import { sdkSpecifiers } from '../../src/rule/subproject.js';
import { LOCAL_ERROR_CODES } from '../../src/sdk/protocol.js';
import { type MemberRead, readsOfMember } from '../../src/syntax/member-reads.js';
import {
  type Access,
  EQUALS,
  functionReturning,
  isAccess,
  isOperation,
  methodName,
  NOT_EQUALS,
  numberOf,
  takesAnyExpression,
  unwrap,
} from '../../src/syntax/nodes.js';
import { findSdk, narrowingsOf } from '../../src/trace/index.js';
import { classTests, comparedWith, constantNumber, isTiedToCode, subjectsUnder } from './comparisons.js';
import { errorsToldByShape } from './error-shape.js';
import { AS_PROTOCOL_ERROR, IS_MCP_ERROR, NUMERIC_CODE } from './helpers.js';
import { isCaughtFromRequest, mayComeFromRequest, sendsRequests } from './requests.js';

const message = 'A timeout or a closed connection is an SdkError with a code of its own in v2';
const NAMES = Object.keys(LOCAL_ERROR_CODES);
const LOCAL_CODE = new RegExp(`^typeof (Protocol|Sdk)ErrorCode\\.(${NAMES.join('|')})$`);

/** The name of the local code that `node` gives, by the enum or by its number. */
function localCodeOf({ trace }: FileContext, node: ts.Node): string | undefined {
  return (
    trace.sdk(node, LOCAL_CODE)?.path.split('.')[1] ??
    NAMES.find((name) => LOCAL_ERROR_CODES[name] === constantNumber(trace, node))
  );
}

function sdkCode(file: FileContext, name: string): string {
  return `${file.imports.value('SdkErrorCode')}.${name}`;
}

/** The tests for `McpError` that must go on catching what v1 raised itself. */
function testsToWiden(file: FileContext, reads: ts.Node[]): Set<ts.BinaryExpression> {
  const { source, trace, subproject } = file;
  const isPeersCode = (read: ts.Node): boolean => {
    const isKnown = (other: ts.Node): boolean =>
      constantNumber(trace, other) !== undefined || trace.sdk(other, /^typeof ProtocolErrorCode\./) !== undefined;
    const others = isOperation(read.parent, ...EQUALS) ? comparedWith(trace, read) : [];
    return others.length > 0 && others.every((other) => isKnown(other) && !localCodeOf(file, other));
  };
  const tests = classTests(source, ['McpError', 'ProtocolError']).filter(
    (test) =>
      trace.sdk(test.right, 'typeof ProtocolError')?.v1 &&
      mayComeFromRequest(subproject, test.left) &&
      !isTiedToCode(test, isPeersCode),
  );
  // The official codemod renames the class and the code, and leaves a pair that never matches.
  const isMismatched = (read: ts.Node): boolean =>
    comparedWith(trace, read).some((other) => trace.sdk(other, LOCAL_CODE));
  const renamed = reads
    .filter(isAccess)
    .filter(isMismatched)
    .flatMap((read) => narrowingsOf(trace, read.expression))
    .filter((it) => it.className === 'ProtocolError' && !it.v1);
  return new Set([
    ...tests,
    ...renamed.map(({ test }) => test).filter((test) => isOperation(test, ts.SyntaxKind.InstanceOfKeyword)),
  ]);
}

/** The places where an error that passed `test` goes on as an `McpError`: to a caller, a variable, or the peer. */
function handedOnUnder({ trace, isTest, subproject }: FileContext, test: ts.BinaryExpression): ts.Node[] {
  const serves = subproject.fact(sdkSpecifiers).some((it) => /\/server\/(mcp|index)|\/server$/.test(it));
  return subjectsUnder(trace, test).filter((use) => {
    let value = use;
    while (ts.isParenthesizedExpression(value.parent) || ts.isConditionalExpression(value.parent)) value = value.parent;
    if (ts.isThrowStatement(value.parent)) return serves && !isTest;
    const isKept = functionReturning(value) !== undefined || ts.isVariableDeclaration(value.parent);
    return isKept || findSdk(trace.expected(use), 'ProtocolError') !== undefined;
  });
}

/** Rewrites a comparison of the code of an error that is known to be one of the two classes. Undefined for other uses. */
function bothCodes(file: FileContext, read: Access, handled: Set<ts.Node>): Edit[] | undefined {
  const { parent } = read;
  const { layout, trace } = file;
  if (ts.isSwitchStatement(parent)) {
    return parent.caseBlock.clauses.filter(ts.isCaseClause).flatMap((clause) => {
      const name = localCodeOf(file, clause.expression);
      if (!name) return [];
      handled.add(clause.expression);
      return replace(
        clause.expression,
        `${sdkCode(file, name)}:${layout.eol}${layout.indentAt(clause)}case ${LOCAL_ERROR_CODES[name]}`,
      );
    });
  }
  if (!isOperation(parent, ...EQUALS, ...NOT_EQUALS)) return undefined;
  const other = parent.left === read ? parent.right : parent.left;
  const name = localCodeOf(file, other);
  if (!name) return numberOf(other) !== undefined || trace.sdk(other, /^typeof ProtocolErrorCode\./) ? [] : undefined;
  handled.add(other);
  const [operator, isEqual] = [parent.operatorToken.getText(), EQUALS.includes(parent.operatorToken.kind)];
  // The peer can send the number too, as a gateway does when its own request times out.
  const both = `${read.getText()} ${operator} ${sdkCode(file, name)} ${isEqual ? '||' : '&&'} ${read.getText()} ${operator} ${LOCAL_ERROR_CODES[name]}`;
  const isBare =
    takesAnyExpression(parent) ||
    isOperation(parent.parent, isEqual ? ts.SyntaxKind.BarBarToken : ts.SyntaxKind.AmpersandAmpersandToken);
  return [replace(parent, isBare ? both : `(${both})`)];
}

/** Whether the code of an error that was tested for no class is held against a number that v2 no longer gives it. */
function expectsNumber(file: FileContext, { read, owner }: MemberRead): boolean {
  const { trace, subproject } = file;
  const isMessage = trace.values(owner).some((value) => value.kind === 'sdk' && value.path !== 'ProtocolError');
  if (isMessage || !sendsRequests(subproject, read)) return false;
  const others = comparedWith(trace, read).filter((other) => localCodeOf(file, other));
  if (others.length === 0 || others.some((other) => trace.sdk(other, /SdkErrorCode/))) return false;
  const namesSdk =
    others.some((other) => trace.sdk(other, /^typeof ProtocolErrorCode\./)) || trace.sdk(owner, 'ProtocolError')?.v1;
  return namesSdk || isCaughtFromRequest(subproject, unwrap(owner));
}

function codeFixes(file: FileContext, member: MemberRead, widened: Set<ts.Node>, handled: Set<ts.Node>): Edit[] {
  const { read, owner } = member;
  const guards = narrowingsOf(file.trace, owner);
  const isWidened = guards.some(({ test }) => widened.has(test));
  const exact = isWidened && isAccess(read) && unwrap(owner) === owner ? bothCodes(file, read, handled) : undefined;
  if (exact) return exact;
  const isOfKnownClass = guards.some(({ isSure, className }) => isSure || className === 'SdkError');
  if (!isWidened && (isOfKnownClass || !expectsNumber(file, member))) return [];
  const prefix = ts.isShorthandPropertyAssignment(read.parent) ? `${read.getText()}: ` : '';
  return [wrap(read, `${prefix}${helperIn(file, NUMERIC_CODE)}(`, ')')];
}

function enumFix(file: FileContext, access: Access, name: string): Edit | undefined {
  const { trace } = file;
  const { parent } = access;
  const isThrown = ts.isNewExpression(parent) && trace.sdk(parent.expression, 'typeof ProtocolError') !== undefined;
  if (
    !trace.sdk(access, `typeof ProtocolErrorCode.${name}`) &&
    !(isThrown && trace.sdk(access, `typeof SdkErrorCode.${name}`))
  )
    return undefined;
  const isExpectedOfRejection =
    ts.isPropertyAssignment(parent) &&
    /^(toMatchObject|objectContaining|rejects)$/.test(methodName(parent.parent.parent) ?? '') &&
    /\brejects\b/.test(parent.parent.parent.getText());
  if (isExpectedOfRejection) return replace(access, sdkCode(file, name));
  return replace(access, `${LOCAL_ERROR_CODES[name]} /* ${name.replace(/\B(?=[A-Z])/, ' ').toLowerCase()} */`);
}

export const localErrors: Rule = {
  id: 'local-errors',
  summary: 'Keep catching timeouts and closed connections',
  details: `v1 raised both as an \`McpError\`. v2 raises an \`SdkError\`, which is no \`ProtocolError\` and has a string code. Where such an
error can arrive, the test takes both classes and the comparison both codes. A code that is thrown or sent stays a number, and
an error that is handed on stays a \`ProtocolError\`.`,
  trigger: /\bMcpError\b|\b(RequestTimeout|ConnectionClosed)\b|-3200[01]\b/,
  *check(file): Iterable<Report> {
    const { source } = file;
    const isRelevant = /\b(McpError|ProtocolError|RequestTimeout|ConnectionClosed)\b|-3200[01]\b/.test(source.text);
    if (!isRelevant) return;
    const bridged = file.subproject.fact(errorsToldByShape);
    const reads = readsOfMember(source, 'code').filter(({ owner }) => !bridged.has(owner));
    const widened = testsToWiden(
      file,
      reads.map(({ read }) => read),
    );
    const handled = new Set<ts.Node>();
    for (const test of widened) {
      const call = helperCall(file, IS_MCP_ERROR, test.left);
      const outer =
        ts.isParenthesizedExpression(test.parent) && !ts.isIfStatement(test.parent.parent) ? test.parent : test;
      const handedOn = handedOnUnder(file, test).map((use) => {
        const key = ts.isShorthandPropertyAssignment(use.parent) ? `${use.getText()}: ` : '';
        return wrap(use, `${key}${helperIn(file, AS_PROTOCOL_ERROR)}(`, ')');
      });
      yield { at: test, message, fix: [replace(outer, ...call), ...handedOn] };
    }
    for (const member of reads) {
      const fix = codeFixes(file, member, widened, handled);
      if (fix.length > 0) yield { at: member.read, message, fix };
    }
    for (const name of NAMES) {
      for (const access of source.accesses(name)) {
        const edit = handled.has(access) ? undefined : enumFix(file, access, name);
        if (edit) yield { at: access, message, fix: [edit] };
      }
    }
  },
};
