// The drawer of quotes. Users' text enters the page through text nodes only.
"use strict";

const DATA = JSON.parse(document.getElementById("data").textContent);

function periodLabel(day) {
  const parts = {
    week: { day: "numeric", month: "short", year: "numeric" },
    month: { month: "short", year: "numeric" },
    year: { year: "numeric" },
  }[DATA.period];
  const name = new Date(day).toLocaleDateString("en-GB", { ...parts, timeZone: "UTC" });
  return DATA.period === "week" ? `Week of ${name}` : name;
}

const showQuotes = (() => {
  const PAGE = 50;
  const { lists, rows } = DATA.quotes;
  const drawer = document.getElementById("quotes");
  const list = document.getElementById("quote-list");
  const more = document.getElementById("more-quotes");
  const controls = [...document.querySelectorAll("#filters [name]")];

  const quotes = rows
    .map(([before, target, after, date, review, clarity, themes, ...positions]) => ({
      before, target, after, date, review, clarity, themes,
      searched: (before + target + after).toLowerCase().replaceAll("’", "'"),
      ...Object.fromEntries(Object.entries(lists).map(([name, all], i) => [name, all[positions[i]]])),
    }))
    .sort((a, b) => b.clarity - a.clarity);

  const choices = {
    ...lists,
    start: lists.period,
    end: lists.period,
    theme: [...new Set(quotes.flatMap((quote) => quote.themes))].sort(),
  };
  for (const select of controls.filter((control) => control.name in choices)) {
    const isPeriod = select.name === "start" || select.name === "end";
    for (const value of choices[select.name]) {
      select.add(new Option(isPeriod ? periodLabel(value) : value, value));
    }
    select.hidden = select.length === 1;
  }

  function matches(quote, filter, words) {
    return (
      ["aspect", "sentiment", "segment", "topic"].every((it) => !filter[it] || quote[it] === filter[it]) &&
      (!filter.theme || quote.themes.includes(filter.theme)) &&
      (!filter.start || quote.period >= filter.start) &&
      (!filter.end || quote.period <= filter.end) &&
      words.every((word) => quote.searched.includes(word))
    );
  }

  function element(tag, ...children) {
    const node = document.createElement(tag);
    node.append(...children);
    return node;
  }

  function item(quote) {
    const facts = [
      quote.aspect && `${quote.aspect}, ${quote.sentiment}`,
      quote.date,
      quote.rating !== undefined && `rated ${+quote.rating.toFixed(2)}`,
      quote.segment,
      quote.review && `review ${quote.review}`,
    ];
    const words = element("p", quote.before, quote.target && element("mark", quote.target), quote.after);
    const node = element("li", words, element("small", facts.filter(Boolean).join(" · ")));
    node.className = quote.sentiment ?? "";
    return node;
  }

  let found = [];

  function extend() {
    list.append(...found.slice(list.children.length, list.children.length + PAGE).map(item));
    more.hidden = list.children.length === found.length;
  }

  function refresh() {
    const filter = Object.fromEntries(controls.map((control) => [control.name, control.value]));
    const words = filter.search.toLowerCase().replaceAll("’", "'").split(/\s+/);
    const seen = new Set();
    const firsts = [];
    const repeats = [];
    for (const quote of quotes.filter((it) => matches(it, filter, words))) {
      (seen.has(quote.searched) ? repeats : firsts).push(quote);
      seen.add(quote.searched);
    }
    found = firsts.concat(repeats);
    document.getElementById("quote-count").textContent =
      `${found.length.toLocaleString("en")} ${found.length === 1 ? "quote" : "quotes"}.`;
    list.replaceChildren();
    list.parentElement.scrollTop = 0;
    extend();
  }

  function show(filter) {
    for (const control of controls) {
      const value = filter[control.name] ?? "";
      control.value = value;
      // A value that no quote on the page has must find nothing, not everything.
      if (control.value !== value) control.add(new Option(value, value, false, true));
    }
    refresh();
    if (!drawer.open) drawer.showModal();
  }

  document.getElementById("filters").addEventListener("input", refresh);
  document.getElementById("clear-filters").addEventListener("click", () => show({}));
  more.addEventListener("click", extend);
  document.addEventListener("click", ({ target }) => {
    const figure = target.closest("[data-quotes]");
    if (figure) show(JSON.parse(figure.dataset.quotes));
  });
  drawer.addEventListener("pointerdown", (event) => {
    if (event.clientX < drawer.getBoundingClientRect().left && event.target === drawer) drawer.close();
  });
  return show;
})();
