target_sources(metalloid PRIVATE base64.mm data.mm date.mm dispatch_data.mm error.mm exception.mm number.mm range.mm
  storage.mm uuid.mm value.mm)
