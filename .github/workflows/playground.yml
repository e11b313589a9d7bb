# Publishes the playground on GitHub Pages. In the repository's settings, the source of Pages is "GitHub Actions".
name: Playground

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - run: rustup update --no-self-update stable && rustup default stable
      - run: npm ci --ignore-scripts
      - run: npm run build -w tickwright -- tools
      - run: npm run build -w playground
      - uses: actions/upload-pages-artifact@v4
        with:
          path: playground/dist

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
