"use strict";

// Filters the cases. Each waits as text until it is shown, which keeps a long page quick.
function listCases(section) {
  const [filters, search, count, shown, more] = [".filters", "#search", "#count", "#shown", "#more"]
    .map((selector) => section.querySelector(selector));
  const selects = [...filters.querySelectorAll("select")];
  const pageSize = Number(section.dataset.pageSize);
  const waiting = section.querySelector("#waiting").textContent.split("<hr>");
  const index = JSON.parse(section.querySelector("#index").textContent);
  const cases = index.map(([verdict, groups, text], position) => ({
    text,
    groups: { ...groups, "": [verdict] },
    element: shown.children[position],
    markup: waiting[position - pageSize],
  }));
  let matching = cases;

  function elementOf(entry) {
    if (!entry.element) {
      const holder = document.createElement("template");
      holder.innerHTML = entry.markup;
      entry.element = holder.content.firstElementChild;
    }
    return entry.element;
  }

  function showMore() {
    const start = shown.children.length;
    shown.append(...matching.slice(start, start + pageSize).map(elementOf));
    more.hidden = shown.children.length === matching.length;
  }

  function filter() {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const chosen = selects.filter((select) => select.selectedIndex > 0);
    matching = cases.filter((entry) =>
      chosen.every((select) => entry.groups[select.dataset.axis]?.includes(select.value)) &&
      words.every((word) => entry.text.includes(word)));
    const [some, all] = [matching, cases].map((list) => list.length.toLocaleString("en"));
    count.textContent = `${some} of ${all} ${cases.length === 1 ? "case" : "cases"}`;
    shown.replaceChildren();
    showMore();
  }

  filters.addEventListener("input", filter);
  more.addEventListener("click", showMore);
  filters.hidden = false;
  filter();
}

// Pointing at a quantity lights it up in both the text and the graph.
function lightQuantity(event) {
  for (const lit of document.querySelectorAll(".lit")) lit.classList.remove("lit");
  const quantity = event.target.closest("[data-q]");
  const twins = quantity?.closest(".case, .solution")
    .querySelectorAll(`[data-q="${quantity.dataset.q}"]`);
  for (const twin of twins ?? []) twin.classList.add("lit");
}

document.querySelectorAll("#cases").forEach(listCases);
document.addEventListener("pointerover", lightQuantity);
