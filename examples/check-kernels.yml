# A GitHub Actions workflow that refuses what a Mac would refuse, and runs a project's pytest suite with every kernel
# under the checker. It needs no GPU. Copy it to .github/workflows, and set the repository variable METALLOID_WHEEL to
# the URL or path of a cp312 wheel.
name: Check Metal kernels

on: [push, pull_request]

permissions:
  contents: read
  security-events: write

jobs:
  check:
    runs-on: ubuntu-24.04
    env:
      METALLOID_CHECK: strict
      METALLOID_SARIF: ${{ github.workspace }}/metalloid.sarif
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install Metalloid
        env:
          WHEEL: ${{ vars.METALLOID_WHEEL }}
        run: pip install numpy pytest "$WHEEL"
      - name: Compile every kernel
        # Give the -std= or -mmacosx-version-min= of the oldest Mac that you support.
        run: git ls-files -z '*.metal' | xargs -0 -r -n 1 metal -fsyntax-only -Werror=portability
      - name: Run the tests under the checker
        run: pytest --metalloid-strict
      - name: Show the findings at their lines
        if: ${{ !cancelled() && hashFiles('metalloid.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v3
        with:
          sarif_file: metalloid.sarif
