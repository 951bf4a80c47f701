name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

env:
  DENO_VERSION: 2.9.6

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: denoland/setup-deno@v2
        with:
          deno-version: ${{ env.DENO_VERSION }}
      - name: The tag is the version in deno.json
        run: test "$GITHUB_REF_NAME" = "v$(jq -r .version deno.json)"
      - run: bash .ci/run
      - run: deno task compile
      - uses: actions/upload-artifact@v4
        with:
          name: binaries
          path: dist/mcp2postman-*

  smoke-test:
    needs: build
    strategy:
      matrix:
        include:
          - { os: ubuntu-latest, binary: mcp2postman-x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, binary: mcp2postman-aarch64-unknown-linux-gnu }
          - { os: macos-15-intel, binary: mcp2postman-x86_64-apple-darwin }
          - { os: macos-latest, binary: mcp2postman-aarch64-apple-darwin }
          - { os: windows-latest, binary: mcp2postman-x86_64-pc-windows-msvc.exe }
          - { os: windows-11-arm, binary: mcp2postman-aarch64-pc-windows-msvc.exe }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      # Deno runs the demo server here; the binary under test brings its own runtime.
      - uses: denoland/setup-deno@v2
        with:
          deno-version: ${{ env.DENO_VERSION }}
      - uses: actions/download-artifact@v4
        with:
          name: binaries
          path: dist
      - shell: bash
        env:
          BINARY: ${{ matrix.binary }}
        run: |
          chmod +x "dist/$BINARY"
          bash .ci/smoke "$PWD/dist/$BINARY"

  release:
    needs: smoke-test
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: denoland/setup-deno@v2
        with:
          deno-version: ${{ env.DENO_VERSION }}
      - run: deno task package
      - uses: actions/download-artifact@v4
        with:
          name: binaries
          path: dist
      - name: Attach the binaries, their checksums and their licenses
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          (cd dist && sha256sum mcp2postman-* > SHA256SUMS)
          gh release create "$GITHUB_REF_NAME" --verify-tag --notes-file CHANGELOG.md \
            dist/mcp2postman-* dist/SHA256SUMS LICENSE.md dist/script/NOTICES.md

  # A job of its own, so that a refused upload holds back no binary and can be run again alone.
  jsr:
    needs: smoke-test
    runs-on: ubuntu-latest
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v4
      - uses: denoland/setup-deno@v2
        with:
          deno-version: ${{ env.DENO_VERSION }}
      - run: deno task publish
