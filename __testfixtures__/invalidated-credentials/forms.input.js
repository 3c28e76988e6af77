export { auth } from '@modelcontextprotocol/sdk/client/auth.js';

export class BySwitch extends Map {
  invalidateCredentials(scope) {
    switch (scope) {
      case 'all':
        return this.clear();
    }
  }
}

export class ByList extends Map {
  invalidateCredentials = (scope) => ['all', 'tokens'].includes(scope) && this.clear();
}

export class Complete extends Map {
  invalidateCredentials(scope) {
    if (scope === 'all' || scope === 'client') this.delete('client');
    if (scope === 'all') this.delete('verifier');
  }
}
