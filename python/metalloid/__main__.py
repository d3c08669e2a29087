"""`python -m metalloid` prints the folder that holds the wheel's bin, include and lib."""

from pathlib import Path

print(Path(__file__).parent)
