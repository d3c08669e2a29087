metalloid_test(foundation
  SOURCES collections_test.mm cpp_test.mm files_test.mm process_test.mm strings_test.mm values_test.mm ENGINES cpu)
