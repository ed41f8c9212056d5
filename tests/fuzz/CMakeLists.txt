# This seed doubles as the fixture of tests/unit/dump_test.cc.
plimsoll_embed(unit_tests kEveryField tests/fuzz/seeds/documents/every-field.yaml)

# docs/limits.md says how to build and run these.
option(PLIMSOLL_FUZZ "Build the libFuzzer targets; needs Clang and a build folder of its own" OFF)
if(NOT PLIMSOLL_FUZZ)
  return()
endif()

foreach(layer model codec policy)
  target_compile_options(${layer} PRIVATE -fsanitize=fuzzer-no-link)
endforeach()

add_custom_target(fuzzers)
foreach(name documents http policy quantity reply)
  add_executable(fuzz_${name} ${name}.cc)
  target_compile_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  target_link_libraries(fuzz_${name} PRIVATE policy)
  add_dependencies(fuzzers fuzz_${name})
endforeach()
# The parser alone, not the layers under the server.
target_sources(fuzz_http PRIVATE ${PROJECT_SOURCE_DIR}/server/request_parser.cc)
target_link_libraries(fuzz_http PRIVATE Boost::headers)
