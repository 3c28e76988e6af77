jobs:
  test:
    strategy:
      matrix:
        node-version: [22.x]
  release:
    steps:
      - with:
          node-version: 22.1
