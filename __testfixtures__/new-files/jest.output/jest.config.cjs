module.exports = {
  moduleNameMapper: {
    '^(.+)/main\\.js$': '$1/main.ts',
    '^(.+)/zod3-adapter\\.js$': '$1/zod3-adapter.ts',
  },
};
