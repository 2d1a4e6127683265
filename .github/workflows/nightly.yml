# Rechecks last night's findings, fuzzes a matrix of targets, and joins the results.
# A job fails only for a new or regressed finding. See docs/nightly.md.
name: nightly

on:
  schedule:
    - cron: "17 1 * * *"
  workflow_dispatch:

permissions:
  contents: read

# Two nights at once would each save a database that lacks the other's findings.
concurrency: nightly

env:
  LLVM: "18"
  TIME: 30m

jobs:
  recheck:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    outputs:
      start: ${{ steps.clock.outputs.start }}
    steps:
      - id: clock
        run: echo "start=$(date -u +%FT%TZ)" >> "$GITHUB_OUTPUT"
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - name: Build irsift
        run: CGO_ENABLED=0 go build -o irsift ./cmd/irsift
      - name: Install LLVM
        run: sudo apt-get update && sudo apt-get install -y "llvm-$LLVM"
      - uses: actions/cache/restore@v5
        with:
          path: irsift.db
          key: irsift-db-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: irsift-db-
      - name: Say that the database is gone
        if: hashFiles('irsift.db') == ''
        run: |
          message="No database is in the cache, so every finding will be new. Unless this is the first night, merge the artifact 'database' of an earlier run."
          echo "::warning::$message"
          echo "$message" >> "$GITHUB_STEP_SUMMARY"
      - name: Recheck
        if: hashFiles('irsift.db') != ''
        # Status 3 says only that nothing could be replayed.
        run: ./irsift triage recheck --llvm "$LLVM" || [ $? = 3 ]
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: start
          path: |
            irsift
            irsift.db
          overwrite: true
          retention-days: 3

  fuzz:
    needs: recheck
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: opt, target: opt -O2 }
          - { name: x86-64, target: llc -O2 -mtriple=x86_64 }
          - { name: gfx900, target: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 }
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: start
      - name: Install LLVM
        run: sudo apt-get update && sudo apt-get install -y "llvm-$LLVM"
      - name: Fuzz
        env:
          TARGET: ${{ matrix.target }}
        # With exec, the signal that cancels the job reaches irsift.
        run: |
          chmod +x irsift
          exec ./irsift fuzz --llvm "$LLVM" --target "$TARGET" --time "$TIME" --deadline 45m --junit junit.xml --summary "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v6
        if: always()
        with:
          name: job-${{ matrix.name }}
          path: |
            irsift.db
            junit.xml
          overwrite: true
          retention-days: 14

  merge:
    needs: [recheck, fuzz]
    if: always()
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: start
      - uses: actions/download-artifact@v7
        with:
          pattern: job-*
          path: jobs
      - name: Merge
        env:
          START: ${{ needs.recheck.outputs.start }}
        run: |
          chmod +x irsift
          find jobs -name irsift.db -exec ./irsift triage merge {} +
          { echo "## New, fixed and regressed tonight"; ./irsift triage list --since "$START" --markdown; } >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/cache/save@v5
        with:
          path: irsift.db
          key: irsift-db-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v6
        with:
          name: database
          path: irsift.db
          overwrite: true
