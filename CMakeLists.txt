cmake_minimum_required(VERSION 3.25)
project(plimsoll VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Admission webhook and scheduler extender for GPU clusters")

include(CTest)
include(cmake/Toolchain.cmake)
include(cmake/Libraries.cmake)
include(cmake/Layer.cmake)

# Lowest layer first. tests/e2e/test_layout.py holds the includes to the same order.
plimsoll_layer(model USES fmt::fmt absl)
plimsoll_layer(fit USES model)
plimsoll_layer(codec USES model simdjson::simdjson PkgConfig::yaml nlohmann_json::nlohmann_json)
target_include_directories(codec SYSTEM PRIVATE ${protozero_include})
plimsoll_layer(certs USES model OpenSSL::SSL)
plimsoll_layer(policy USES codec)
plimsoll_layer(catalog USES codec fit ZLIB::ZLIB)
plimsoll_layer(cluster USES policy catalog)
plimsoll_layer(kube USES cluster certs CURL::libcurl Threads::Threads)
plimsoll_layer(analyzers USES cluster OpenSSL::Crypto)
plimsoll_layer(webhook USES analyzers)
plimsoll_layer(extender USES analyzers)
plimsoll_layer(server USES webhook extender kube Boost::headers PkgConfig::libevent prometheus-cpp::core)
add_subdirectory(web)
plimsoll_layer(cli USES server CLI11::CLI11 PkgConfig::yaml csv)

plimsoll_embed(catalog kEc2CatalogGzip catalog/ec2.json GZIP)
plimsoll_embed(cli kExampleCluster examples/cluster.yaml)
plimsoll_embed(cli kExamplePolicy examples/policy.yaml)
target_compile_definitions(cli PUBLIC PLIMSOLL_VERSION="${PROJECT_VERSION}")

add_executable(plimsoll cli/main.cc)
target_link_libraries(plimsoll PRIVATE cli)
target_link_options(plimsoll PRIVATE LINKER:--export-dynamic-symbol=_gnutls_global_init_skip)

# These spend no time worth saving, and their code counts towards the service's resident size.
foreach(target certs policy catalog kube cli plimsoll)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-Os>)
endforeach()

add_subdirectory(bench)
include(cmake/Package.cmake)

if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
