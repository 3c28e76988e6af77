module.exports = {
  moduleNameMapper: {
    '^(.+)/main\\.js$': '$1/main.ts',
  },
};
