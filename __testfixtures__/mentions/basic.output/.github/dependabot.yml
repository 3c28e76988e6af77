version: 2
updates:
  - package-ecosystem: npm
    directory: /
    groups:
      mcp:
        patterns: ['@modelcontextprotocol/*']
    ignore:
      - dependency-name: '@modelcontextprotocol/sdk'
        versions: ['1.25.0']
