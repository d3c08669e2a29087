metalloid_test(objc SOURCES object_model_test.mm ENGINES cpu)
add_subdirectory(language)
