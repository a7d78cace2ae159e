name: wheel
on:
  push:
    tags: ['v*']
  workflow_dispatch:
permissions:
  contents: read
jobs:
  build:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - run: tools/dev wheel
      - uses: actions/upload-artifact@v6
        with:
          name: wheel
          path: dist/*.whl
  test:
    needs: build
    runs-on: ubuntu-24.04
    strategy:
      matrix:
        image: ['ubuntu:22.04', 'ubuntu:24.04']
    container: ${{ matrix.image }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v7
        with:
          name: wheel
          path: dist
      - run: tools/wheel/check.sh dist/*.whl
