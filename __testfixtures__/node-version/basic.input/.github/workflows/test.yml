jobs:
  test:
    strategy:
      matrix:
        node-version: [18.x, 22.x]
  release:
    steps:
      - with:
          node-version: 22.1
