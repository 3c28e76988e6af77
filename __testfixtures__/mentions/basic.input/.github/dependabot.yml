version: 2
updates:
  - package-ecosystem: npm
    directory: /
    groups:
      mcp:
        patterns: ['@modelcontextprotocol/sdk']
    ignore:
      - dependency-name: '@modelcontextprotocol/sdk'
        versions: ['1.25.0']
