"""Makes the Objective-C API of Metal and MPS from the C++ headers. docs/architecture.md lists their annotations."""
