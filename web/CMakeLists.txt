find_file(PLIMSOLL_CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js NO_DEFAULT_PATH REQUIRED
          DOC "Chart.js 3 or later, minified (Debian: libjs-chart.js)")

add_library(web STATIC assets.cc)
target_include_directories(web PUBLIC ${PROJECT_SOURCE_DIR})

plimsoll_embed(web kPageIndex web/index.html)
plimsoll_embed(web kPageStyle web/style.css)
plimsoll_embed(web kPageIcon web/icon.svg)
plimsoll_embed(web kPageChartLibrary ${PLIMSOLL_CHART_JS})
foreach(module Main Api Dom Format Table Charts Filter Overview Workers Admission)
  string(TOLOWER ${module} file)
  plimsoll_embed(web kPage${module} web/${file}.js)
endforeach()

# cli/ joins the page to the server, and links it through this.
target_link_libraries(server INTERFACE web)
