packages:
  - packages/*

catalog:
  # the protocol
  '@modelcontextprotocol/sdk': ^1.32.3
  zod: ^4.0.0
