#include "web/assets.h"

#include <algorithm>
#include <array>

namespace plimsoll {

// Defined by web/CMakeLists.txt.
extern const std::string_view kPageIndex, kPageStyle, kPageIcon, kPageChartLibrary, kPageMain, kPageApi, kPageDom,
    kPageFormat, kPageTable, kPageCharts, kPageFilter, kPageOverview, kPageWorkers, kPageAdmission;

const Asset* FindAsset(std::string_view path) {
  constexpr std::string_view kScript = "text/javascript; charset=utf-8";
  static const auto assets = std::to_array<Asset>({
      {"/", "text/html; charset=utf-8", kPageIndex},
      {"/style.css", "text/css; charset=utf-8", kPageStyle},
      {"/icon.svg", "image/svg+xml", kPageIcon},
      {"/chart.min.js", kScript, kPageChartLibrary},
      {"/main.js", kScript, kPageMain},
      {"/api.js", kScript, kPageApi},
      {"/dom.js", kScript, kPageDom},
      {"/format.js", kScript, kPageFormat},
      {"/table.js", kScript, kPageTable},
      {"/charts.js", kScript, kPageCharts},
      {"/filter.js", kScript, kPageFilter},
      {"/overview.js", kScript, kPageOverview},
      {"/workers.js", kScript, kPageWorkers},
      {"/admission.js", kScript, kPageAdmission},
  });
  const auto* found = std::ranges::find(assets, path, &Asset::path);
  return found == assets.end() ? nullptr : found;
}

}  // namespace plimsoll
