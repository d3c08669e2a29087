target_sources(metalloid_check PRIVATE describe.cpp findings.cpp report.cpp report_log.cpp texels.cpp)
