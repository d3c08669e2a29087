// `metal` or `metallib`, whatever name it is run by.
extern "C" int metalloid_toolchain_main(int argc, char** argv);

int main(int argc, char** argv) {
  char name[] = COMMAND_NAME;
  argv[0] = name;
  return metalloid_toolchain_main(argc, argv);
}
