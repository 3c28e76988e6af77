import { ts } from 'ts-morph';
import { type Edit, replace } from '../../src/edit/edits.js';
import type { FileContext } from '../../src/rule/file-context.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import { type Access, assignedTo, callOf } from '../../src/syntax/nodes.js';
import { callsOfBound, openRegistrations } from '../bridges/open-registrations.js';
import { argumentEdit } from './config-object.js';
import { ownerOfMethod, REGISTER_METHODS } from './servers.js';

function renamed({ layout }: FileContext, access: Access, method: string): Edit {
  return ts.isPropertyAccessExpression(access)
    ? replace(access.name, method)
    : replace(access.argumentExpression, layout.string(method));
}

/** `access` is absent where the call is of a bound method. */
function convert(file: FileContext, access: Access | undefined, name: string, call: ts.CallExpression): Report {
  const method = REGISTER_METHODS[name] as string;
  const at = access && ts.isPropertyAccessExpression(access) ? access.name : call.expression;
  const registration = file.trace.registration(call);
  const roles = registration?.roles;
  if (!registration || !roles) {
    const advice = `Write ${method}(name, ${name === 'resource' ? 'uri, config' : '{ description, … }'}, handler), which v1 has too, and run again.`;
    return {
      at,
      message: `mcp-migrate cannot tell which arguments of this .${name}() are the description, the schema and the annotations`,
      advice,
      blocks: true,
    };
  }
  const edits = (wraps: boolean): Edit[] =>
    [
      access ? renamed(file, access, method) : [],
      argumentEdit(file, call, name, registration.arguments, roles, wraps) ?? [],
    ].flat();
  const standsAlone = access && !file.subproject.isV1Before('1.13.0');
  return {
    at,
    message: `.${name}() is now .${method}()`,
    fix: edits(true),
    quickFix: standsAlone ? edits(false) : undefined,
  };
}

export const registerMethods: Rule = {
  id: 'register-methods',
  summary: 'Replace `.tool()`, `.prompt()` and `.resource()` with `registerTool()` and its siblings',
  details: `v1 picks an overload from the values that it is given, so each argument is traced to find out what it is. A call is
rewritten only where its receiver is traced to an \`McpServer\`. Any other that may be one goes through a [bridge](#bridge-methods).`,
  trigger: /\[['"](tool|prompt|resource)['"]\]/,
  after: ['wrapped-methods'],
  *check(file): Iterable<Report> {
    const bridged = file.subproject.fact(openRegistrations).get(file.source);
    for (const [name, method] of Object.entries(REGISTER_METHODS)) {
      for (const access of file.source.accesses(name)) {
        if (bridged?.has(access)) continue;
        const call = callOf(access);
        if (!call && ts.isPropertyAccessExpression(access) && file.isDropped(access.name)) continue;
        // `.prompt` and `.resource` are common as data, and searching for each would be slow.
        if (!call && name !== 'tool' && !file.isTest && !file.trace.shallow(access).some((it) => it.kind === 'sdk'))
          continue;
        const owner = ownerOfMethod(file.subproject, access);
        if (owner === 'other' || (owner === 'untraced' && call)) continue;
        const bound = call ? undefined : callsOfBound(file.trace, access);
        if (owner === 'untraced') {
          const advice = `If it is an McpServer, give it that type and run again, or write ${method}().`;
          yield {
            at: access,
            message: `This may be the .${name} of an McpServer, which v2 removed, and mcp-migrate cannot tell what the object is`,
            advice,
          };
        } else if (owner === 'mixed') {
          const advice = `Give the other class a ${method}() too, and call that here.`;
          yield {
            at: access,
            message: `This .${name}() is called on an McpServer and on something else`,
            advice,
            blocks: true,
          };
        } else if (call) yield convert(file, access, name, call);
        else if (bound) {
          yield { at: access, message: `.${name}() is now .${method}()`, fix: [renamed(file, access, method)] };
          for (const it of bound) yield convert(file, undefined, name, it);
        } else if (file.isTest || ts.isTypeOfExpression(access.parent))
          yield { at: access, message: `.${name}() is now .${method}()`, fix: [renamed(file, access, method)] };
        else {
          const message = `.${name} is ${assignedTo(access) ? 'replaced' : 'used as a value'}, and v2 has no such method`;
          yield {
            at: access,
            message,
            advice: `Use ${method}(name, config, handler) here and in the callers, which works on v1 too, and run again.`,
            blocks: true,
          };
        }
      }
    }
  },
};
