float shifted(float x) { return x + OFFSET; }
