target_sources(metalloid PRIVATE character_set.mm characters.cpp date_formatter.mm encoding.mm format.mm json.mm
  mutable_string.mm number_formatters.mm pattern.mm regular_expression.mm scanner.mm string.mm string_encodings.mm
  string_search.mm text.cpp)
