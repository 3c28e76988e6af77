import { defineConfig } from 'vitest/config';

// Tests that need editors or a package registry, and so have commands of their own.
export default defineConfig({
  test: { include: ['test/**/*.e2e.ts'], fileParallelism: false, testTimeout: 300_000, hookTimeout: 900_000 },
});
