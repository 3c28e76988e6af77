import { ts } from 'ts-morph';
import { type Edit, wrap } from '../../src/edit/edits.js';
import type { FileContext } from '../../src/rule/file-context.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import type { Subproject } from '../../src/rule/subproject.js';
import { descendants, isOperation, isRepeatable, propertyOf, propertyValue } from '../../src/syntax/nodes.js';
import { constructionsOf, settingsOf } from '../clients/transports.js';

const message =
  'v2 answers for each capability that an McpServer is made with, so `fallbackRequestHandler` is not asked';

function hasFallback({ project, trace }: Subproject): boolean {
  return project.assignmentsTo('fallbackRequestHandler').some(({ expression }) => !trace.sdk(expression, 'Client'));
}

/** `new McpServer()`, and `super()` in a class that extends it. */
function constructions({ source, trace }: FileContext): (ts.NewExpression | ts.CallExpression)[] {
  const inherited = source
    .named('McpServer')
    .flatMap((name) =>
      ts.isExpressionWithTypeArguments(name.parent) && trace.sdk(name, 'typeof McpServer')?.v1
        ? name.parent.parent.parent
        : [],
    )
    .flatMap((owner) => descendants(owner, ts.isCallExpression))
    .filter((call) => call.expression.kind === ts.SyntaxKind.SuperKeyword);
  return [...constructionsOf(trace, source, ['McpServer']), ...inherited];
}

/** The statement that makes the server, and the name by which the next one reaches it. */
function holderOf(made: ts.Node): [ts.Statement, string] | undefined {
  const { parent } = made;
  if (ts.isCallExpression(made)) return ts.isExpressionStatement(parent) ? [parent, 'this'] : undefined;
  if (ts.isVariableDeclaration(parent) && ts.isIdentifier(parent.name) && ts.isVariableStatement(parent.parent.parent))
    return [parent.parent.parent, parent.name.text];
  const isStored = isOperation(parent, ts.SyntaxKind.EqualsToken) && isRepeatable(parent.left);
  return isStored && ts.isExpressionStatement(parent.parent) ? [parent.parent, parent.left.getText()] : undefined;
}

function declareLater({ layout }: FileContext, made: ts.NewExpression | ts.CallExpression): Edit[] | undefined {
  const list = made.arguments ?? [];
  const options = list[1];
  const property = options && ts.isObjectLiteralExpression(options) ? propertyOf(options, 'capabilities') : undefined;
  const [statement, name] = holderOf(made) ?? [];
  if (!options || !property || !statement || !('statements' in statement.parent)) return undefined;
  const { properties } = property.parent as ts.ObjectLiteralExpression;
  const head = `${layout.eol}${layout.indentAt(statement)}${name}.server.registerCapabilities(`;
  return [
    properties.length > 1 ? layout.removeItem(property, properties) : layout.removeItem(options, list),
    wrap(statement, '', `${head}${propertyValue(property).getText()})${layout.semicolon}`),
  ];
}

export const declaredCapabilities: Rule = {
  id: 'declared-capabilities',
  summary: 'Keep a `fallbackRequestHandler` answering for declared capabilities',
  details:
    'Up to 1.29, a capability got its handlers with the first registration. `registerCapabilities()` still declares one without them.',
  *check(file): Iterable<Report> {
    const { source, subproject, trace } = file;
    if (source.named('McpServer').length === 0 || !subproject.isV1Before('1.30.0') || !subproject.fact(hasFallback))
      return;
    for (const made of constructions(file)) {
      const capabilities = settingsOf(trace, made.arguments?.slice(1) ?? [], /^capabilities$/);
      const served = settingsOf(trace, capabilities.values, /^(tools|prompts|resources)$/);
      if (served.values.length === 0 && !served.isOpen && !capabilities.isOpen) continue;
      const fix = declareLater(file, made);
      const advice = 'Declare the capabilities with server.server.registerCapabilities(), and run again.';
      yield fix ? { at: made.expression, message, fix } : { at: made.expression, message, advice, blocks: true };
    }
  },
};
