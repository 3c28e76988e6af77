import { ts } from 'ts-morph';
import { replace } from '../../src/edit/edits.js';
import type { FileContext } from '../../src/rule/file-context.js';
import type { Change, Repair, Rule } from '../../src/rule/rule.js';
import { isCast, isFunction, methodName, propertyOf, propertyValue } from '../../src/syntax/nodes.js';
import { isZod, kindsOf, UNDEFINED } from '../../src/trace/index.js';
import { castTo, DOES_NOT_FIT, type TypeText } from './casts.js';
import { callAt } from './places.js';

const standard = ({ imports }: FileContext): string => imports.type('StandardSchemaWithJSON', 'server');

/** A raw shape is cast to the shape that v2 takes, and anything else to a schema of no known type. */
function loosenedValue(file: FileContext, value: ts.Node, through: string, isBranch = false): Change[] {
  const { trace } = file;
  if (ts.isConditionalExpression(value))
    return [value.whenTrue, value.whenFalse].flatMap((it) => loosenedValue(file, it, through, true));
  const values = trace.shallow(value);
  const orNone = values.includes(UNDEFINED) ? ' | undefined' : '';
  const kinds = kindsOf(trace, values);
  if (!kinds.has('shape'))
    return isBranch || !(kinds.has('schema') || kinds.has('standard'))
      ? []
      : [castTo(value, (it) => standard(it) + orNone)];
  if (ts.isObjectLiteralExpression(value) && value.properties.length === 0) return [];
  const module = values.find(isZod)?.module ?? 'zod';
  return [castTo(value, (it) => `${through}Record<string, ${it.imports.zod(value, module, true)}.ZodType>${orNone}`)];
}

function loosened(file: FileContext, config: ts.Node, key: string, through = ''): Change[] {
  const property = ts.isObjectLiteralExpression(config) ? propertyOf(config, key) : undefined;
  return property ? loosenedValue(file, propertyValue(property), through) : [];
}

export const registrationTypes: Rule = {
  id: 'registration-types',
  summary: 'Keep a registration compiling where v2 ties its handler closer to its schemas',
  details: `v2 cannot pair a union of schemas with a union of handlers, and does not take zod's type for any shape. The schema gets a cast,
    and the handler too if that is not enough. Both versions check the arguments at run time.`,
  repair(node, { code, lines }, file): Repair | undefined {
    const call = DOES_NOT_FIT.includes(code)
      ? callAt(node, (it) => /^register(Tool|Prompt)$/.test(methodName(it) ?? ''))
      : undefined;
    const [, config, handler] = call?.arguments ?? [];
    // A schema that v2 cannot use, or a handler that wants v1's context, would fail at run time behind a cast.
    if (
      !call ||
      !config ||
      !handler ||
      /jsonSchema|RequestHandlerExtra|sendNotification|\bsignal\b/.test(
        lines
          .slice(1)
          .map((it) => it.slice(0, 60))
          .join(),
      )
    )
      return undefined;
    const isTool = methodName(call) === 'registerTool';
    const key = isTool ? 'inputSchema' : 'argsSchema';
    const output = loosened(file, config, 'outputSchema');
    const input = loosened(file, config, key);
    const isDistant = !ts.isObjectLiteralExpression(config);
    const callback = (it: FileContext, hasSchema = input.length > 0): string =>
      `${it.imports.type(isTool ? 'ToolCallback' : 'PromptCallback', 'server')}${hasSchema ? `<${standard(it)}>` : ''}`;
    const retypedAs = (type: TypeText): Change =>
      isCast(handler) ? [handler.type, (it) => replace(handler.type, type(it))] : castTo(handler, type);
    const retyped = retypedAs(callback);
    const whole = castTo(config, (it) => `object as { ${key}: ${standard(it)} }`);
    // A cast would take away the types that such a handler's parameters get from the schema.
    const isInferred = isFunction(handler) && handler.parameters.some((it) => !it.type);
    const ways = [
      input,
      output,
      output.length > 0 ? [...input, ...output] : [],
      isInferred ? [] : [retyped],
      isInferred ? [] : [...input, retyped],
      loosened(file, config, key, 'object as '),
      isDistant && !isInferred ? [whole, retypedAs((it) => callback(it, true))] : [],
    ];
    return { at: call, message: 'v2 types a registration more strictly', ways };
  },
};
