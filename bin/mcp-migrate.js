#!/usr/bin/env node
import { createRequire } from 'node:module';

// `require` starts a CommonJS bundle faster than `import`, which would scan it for exports first.
createRequire(import.meta.url)('../dist/cli.cjs');
