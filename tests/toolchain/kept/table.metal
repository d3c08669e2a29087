// In the libraries from version 2 on, which describe structures.
struct Table {
  float gains[2];
  device float* x [[id(7)]];
};

kernel void indirect(constant Table& table) { *table.x *= table.gains[1]; }
