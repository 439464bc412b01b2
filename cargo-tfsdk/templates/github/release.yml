# Pushing a tag such as v1.2.3 publishes a release. The tag must be the version in Cargo.toml.
# It needs the secrets GPG_PRIVATE_KEY and GPG_PASSPHRASE.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

env:
  NAME: terraform-provider-__NAME__
  CARGO_INCREMENTAL: 0

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
          - { platform: linux_amd64, runner: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { platform: linux_arm64, runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { platform: linux_arm, runner: ubuntu-24.04, target: arm-unknown-linux-musleabihf }
          - { platform: freebsd_amd64, runner: ubuntu-24.04, target: x86_64-unknown-freebsd }
          - { platform: darwin_amd64, runner: macos-15-intel, target: x86_64-apple-darwin }
          - { platform: darwin_arm64, runner: macos-15, target: aarch64-apple-darwin }
          - { platform: windows_amd64, runner: windows-2025, target: x86_64-pc-windows-msvc, suffix: .exe }
          - { platform: windows_arm64, runner: windows-11-arm, target: aarch64-pc-windows-msvc, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    env:
      PLATFORM: ${{ matrix.platform }}
      TARGET: ${{ matrix.target }}
      SUFFIX: ${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v7
      - uses: hashicorp/setup-terraform@v4
        with:
          terraform_wrapper: false
      # It also lets the runner emulate linux_arm.
      - uses: taiki-e/setup-cross-toolchain-action@v1
        if: runner.os == 'Linux'
        with:
          target: ${{ matrix.target }}
      - name: Spare users the Visual C++ runtime
        if: runner.os == 'Windows'
        run: echo "RUSTFLAGS=-C target-feature=+crt-static" >> "$GITHUB_ENV"
      - name: Build
        run: |
          cargo build --release --locked --target "$TARGET" --bin "$NAME"
          mkdir -p "builds/$PLATFORM"
          cp "${CARGO_TARGET_DIR:-target}/$TARGET/release/$NAME$SUFFIX" "builds/$PLATFORM"
__FALLBACK__      - name: Test
        if: matrix.platform != 'freebsd_amd64'
        run: |
          cargo test --locked --target "$TARGET"
          "builds/$PLATFORM/$NAME$SUFFIX" run -- -chdir=.github/start providers schema -json > /dev/null
      - uses: vmactions/freebsd-vm@v1
        if: matrix.platform == 'freebsd_amd64'
        with:
          prepare: pkg install -y opentofu
          run: builds/freebsd_amd64/${{ env.NAME }} run -- -chdir=.github/start providers schema -json > /dev/null
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.platform }}
          path: builds/${{ matrix.platform }}
          if-no-files-found: error

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          path: builds
      - name: Package
        run: |
          chmod +x builds/linux_amd64/*
          for binary in builds/*/"$NAME"*; do
            platform=$(basename "$(dirname "$binary")")
            "builds/linux_amd64/$NAME" package --version "$GITHUB_REF_NAME" --binary "$platform=$binary"
          done
      - name: Sign
        env:
          GPG_PRIVATE_KEY: ${{ secrets.GPG_PRIVATE_KEY }}
          GPG_PASSPHRASE: ${{ secrets.GPG_PASSPHRASE }}
        run: |
          gpg --batch --import <<< "$GPG_PRIVATE_KEY"
          gpg --batch --pinentry-mode loopback --passphrase-fd 0 --detach-sign dist/*_SHA256SUMS <<< "$GPG_PASSPHRASE"
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --generate-notes
