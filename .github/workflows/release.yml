# For a version's tag, builds the native libraries for every platform, packs them for C, NuGet and Unity, builds
# Python's wheels, and attaches all that to a draft release. It publishes to no registry.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  native:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: win-x64, runner: windows-latest, target: x86_64-pc-windows-msvc }
          # An older system, so that the library runs on older ones.
          - { platform: linux-x64, runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { platform: linux-arm64, runner: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { platform: osx, runner: macos-latest, target: aarch64-apple-darwin, also: x86_64-apple-darwin }
          - { platform: ios-arm64, runner: macos-latest, target: aarch64-apple-ios }
          - { platform: android-arm64, runner: ubuntu-latest, target: aarch64-linux-android, clang: aarch64-linux-android }
          - { platform: android-arm, runner: ubuntu-latest, target: armv7-linux-androideabi, clang: armv7a-linux-androideabi }
          - { platform: android-x64, runner: ubuntu-latest, target: x86_64-linux-android, clang: x86_64-linux-android }
    runs-on: ${{ matrix.runner }}
    env:
      PLATFORM: ${{ matrix.platform }}
      TARGET: ${{ matrix.target }}
      ALSO: ${{ matrix.also }}
      CLANG: ${{ matrix.clang }}
    steps:
      - uses: actions/checkout@v6
      - name: Choose Android's linker
        if: matrix.clang
        run: |
          name=$(tr 'a-z-' 'A-Z_' <<<"$TARGET")
          echo "CARGO_TARGET_${name}_LINKER=$ANDROID_NDK_LATEST_HOME/toolchains/llvm/prebuilt/linux-x86_64/bin/${CLANG}23-clang" >>"$GITHUB_ENV"
      - name: Build
        run: |
          rustup update --no-self-update stable
          for target in $TARGET $ALSO; do
            rustup target add --toolchain stable "$target"
            cargo +stable build --locked --release -p tickwright-c --target "$target"
          done
      - name: Join both kinds of Mac
        if: matrix.also
        run: |
          for file in libtickwright_c.{a,dylib}; do
            lipo -create "target/$TARGET/release/$file" "target/$ALSO/release/$file" -output "$file"
            mv "$file" "target/$TARGET/release"
          done
      - name: Pack for C
        run: |
          cmake -S bindings/c -B build -DTICKWRIGHT_BUILT="$GITHUB_WORKSPACE/target/$TARGET/release"
          cmake --install build --prefix "tickwright-c-$PLATFORM"
          tar czf "tickwright-c-$PLATFORM.tar.gz" "tickwright-c-$PLATFORM"
      - uses: actions/upload-artifact@v7
        with:
          name: c-${{ matrix.platform }}
          path: tickwright-c-*.tar.gz

  wheels:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: windows-latest, target: x86_64-pc-windows-msvc }
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-latest, target: universal2-apple-darwin }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          rust-toolchain: stable
          manylinux: "2_28"
          args: --locked --release --manifest-path bindings/python/Cargo.toml --out wheels
      - name: Try it
        run: |
          pip install --no-index --find-links wheels tickwright
          python -c "import tickwright; assert all(tickwright.Suite.load('examples/arena').test())"
      - uses: actions/upload-artifact@v7
        with:
          name: wheel-${{ matrix.target }}
          path: wheels/*.whl

  packages:
    needs: [native, wheels]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v8
        with:
          pattern: c-*
          merge-multiple: true
          path: packages
      - uses: actions/download-artifact@v8
        with:
          pattern: wheel-*
          merge-multiple: true
          path: packages
      - uses: actions/setup-dotnet@v5
        with:
          dotnet-version: 8.0.x
      - name: Pack for NuGet and Unity
        run: |
          # A later SDK would fetch netstandard2.1 from a registry.
          dotnet new globaljson --sdk-version 8.0.100 --roll-forward latestFeature
          libraries=()
          for archive in packages/*.tar.gz; do
            tar xzf "$archive"
            folder=$(basename "$archive" .tar.gz)
            [[ $folder == *-win-* ]] && part=bin || part=lib
            libraries+=("${folder#tickwright-c-}=$folder/$part")
          done
          bindings/csharp/package packages "${libraries[@]}"
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - name: Pack for npm
        run: |
          rustup update --no-self-update stable && rustup default stable
          npm ci --ignore-scripts
          npm run build -w tickwright
          npm pack -w tickwright --pack-destination packages
      - uses: actions/upload-artifact@v7
        with:
          name: packages
          path: packages
      - if: github.ref_type == 'tag'
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --draft --title "$GITHUB_REF_NAME" --notes "See CHANGELOG.md." packages/*
