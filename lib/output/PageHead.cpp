#include "output/PageHead.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SHA256.h"

using namespace llvm;

namespace warplint {

constexpr StringLiteral Style = R"(
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }
body { max-width: 60rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
article { border: 1px solid #8885; border-radius: 8px; padding: 1rem; margin: 1rem 0 }
h3 { font-size: 1rem; margin: 0 }
p, ul, figure { margin: .5rem 0 }
small, figcaption, pre i { opacity: .7; font-style: normal }
figcaption { font-size: .85rem }
pre { background: #8881; padding: .5rem 0; margin: .25rem 0 .75rem; overflow-x: auto; font-size: .85rem; tab-size: 4 }
pre i { user-select: none }
mark { background: #f5a62344; color: inherit }
b { border-radius: 4px; padding: .1rem .5rem; color: #fff; background: #667 }
b.confirmed, b.gap { background: #b3261e }
b.refuted { background: #1b7340 }
text { font-size: 11px; text-anchor: middle; fill: currentColor }
line { stroke: #888 }
.lane { fill: #2f6fd033 } .idle { fill: #8882 } .used { fill: #2f6fd0 } .wasted { fill: #f0b070 }
form:not([hidden]) { display: flex; flex-wrap: wrap; gap: .5rem 1rem; align-items: baseline }
select { max-width: 14rem } input { width: 4rem }
b.gain { background: #2f6fd0 }
table { width: 100%; font-size: .85rem; border-spacing: 0 .2rem }
th { font-weight: normal; text-align: left; width: 16rem }
td div { height: .45rem; min-width: 1px; margin: 1px 0 }
#kernels th, #trials th { font-weight: bold; width: auto }
del, ins { text-decoration: none; background: #b3261e33 }
ins { background: #1e8e3e33 }
del::before { content: "- " }
ins::before { content: "+ " }
#trials td { vertical-align: top; padding: .3rem 1rem .3rem 0; border-top: 1px solid #8885 }
#kernels td { vertical-align: top; min-width: 9rem; padding: .3rem 1rem .3rem 0; border-top: 1px solid #8885 }
figure td:last-child { width: 9rem; text-align: right }
.before { background: #f0b070 } .after { background: #2f6fd0 }
)";

constexpr StringLiteral Script = R"js(
addEventListener("DOMContentLoaded", () => {
  const form = document.querySelector("form");
  if (!form) return;
  const list = document.getElementById("findings"), all = [...list.children];
  const { sort, gain, check, file, shown } = form.elements;
  for (const menu of [check, file])
    for (const name of [...new Set(all.map(a => a.dataset[menu.name]))].sort())
      menu.add(new Option(name, name));
  const byText = key => (a, b) => a.dataset[key].localeCompare(b.dataset[key]);
  const orders = {
    listed: () => 0,
    gain: (a, b) => b.dataset.gain - a.dataset.gain,
    check: byText("check"),
    file: (a, b) => byText("file")(a, b) || a.dataset.line - b.dataset.line,
  };
  const update = () => {
    for (const a of all)
      a.hidden = Number(a.dataset.gain) < Number(gain.value) ||
        [check, file].some(menu => menu.value && menu.value !== a.dataset[menu.name]);
    list.replaceChildren(...[...all].sort(orders[sort.value]));
    shown.value = `${all.filter(a => !a.hidden).length} of ${all.length} shown`;
  };
  form.addEventListener("input", update);
  form.addEventListener("change", update);
  form.addEventListener("submit", event => event.preventDefault());
  form.hidden = false;
  update();
});
)js";

std::string pageHead() {
  return formatv(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{0}'">
<title>warplint</title>
<style>{1}</style>
<script>{2}</script>
<h1>warplint</h1>
)",
                 encodeBase64(SHA256::hash(arrayRefFromStringRef(Script))),
                 Style, Script);
}

} // namespace warplint
