add_executable(do_nothing EXCLUDE_FROM_ALL do_nothing.cc)
target_link_libraries(do_nothing PRIVATE server)
