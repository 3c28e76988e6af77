export { auth } from '@modelcontextprotocol/client';

export class BySwitch extends Map {
  invalidateCredentials(scope) {
    switch (scope) {
      case 'client':
      case 'all':
        return this.clear();
    }
  }
}

export class ByList extends Map {
  invalidateCredentials = (scope) => ['all', 'client', 'tokens'].includes(scope) && this.clear();
}

export class Complete extends Map {
  invalidateCredentials(scope) {
    if (scope === 'all' || scope === 'client') this.delete('client');
    if (scope === 'all') this.delete('verifier');
  }
}
