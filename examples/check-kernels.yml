# A GitHub Actions workflow that runs a project's pytest suite with every kernel under the checker. It needs no GPU.
# Copy it to .github/workflows, and set the repository variable METALLOID_WHEEL to the URL or path of a cp312 wheel.
name: Check Metal kernels

on: [push, pull_request]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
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
        run: git ls-files -z '*.metal' | xargs -0 -r -n 1 metal -fsyntax-only
      - name: Run the tests under the checker
        run: pytest --metalloid-check
