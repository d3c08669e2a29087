target_sources(metalloid PRIVATE attributes.mm bundle.mm data_files.mm errors.mm file_handle.mm file_manager.mm
  paths.mm url.mm)
