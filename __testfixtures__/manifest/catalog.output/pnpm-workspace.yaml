packages:
  - packages/*

catalog:
  # the protocol
  '@modelcontextprotocol/server': ^2.6.0
  zod: ^4.2.0
