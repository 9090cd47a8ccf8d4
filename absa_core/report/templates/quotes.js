// The drawer of quotes: an item for each review. Users' text enters through text nodes only.
// What it shows is kept in the address, so Back closes it and a reload restores it.
"use strict";

const DATA = JSON.parse(document.getElementById("data").textContent);

const showQuotes = (() => {
  const PAGE = 50;
  const ADDRESS = "#quotes?";
  const { lists } = DATA.quotes;
  const drawer = document.getElementById("quotes");
  const scroller = document.getElementById("quote-scroll");
  const list = document.getElementById("quote-list");
  const more = document.getElementById("more-quotes");
  const controls = [...document.querySelectorAll("#filters [name]")];
  const count = (number) => number.toLocaleString("en");

  const reviews = DATA.quotes.reviews.map(([id, date, period, segment, rating]) => ({
    id, date, period: lists.period[period], segment: lists.segment[segment], rating: lists.rating[rating],
  }));
  const sentences = DATA.quotes.sentences
    .map(([review, text, clarity, opinions]) => ({
      review: reviews[review], text, searched: unaccented(text), clarity,
      opinions: opinions.map(([aspect, sentiment, topic, reason, themes, ...offsets]) => ({
        aspect: lists.aspect[aspect], sentiment: lists.sentiment[sentiment], topic: lists.topic[topic],
        reason: lists.reason[reason]?.toString(), themes: themes || [], offsets,
      })),
    }))
    .sort((a, b) => b.clarity - a.clarity);

  const themes = new Set(sentences.flatMap((it) => it.opinions.flatMap((opinion) => opinion.themes)));
  const prefixed = (word) => Object.entries(DATA.periods).map(([day, name]) => [day, `${word} ${name}`]);
  const named = { reason: DATA.reasons, start: prefixed("from"), end: prefixed("to") };
  for (const select of controls.filter((control) => control.name !== "search")) {
    const values = lists[select.name] ?? [...themes].sort();
    for (const [value, name] of named[select.name] ?? values.map((it) => [it, it])) {
      select.add(new Option(name, value));
    }
    select.hidden = select.length === 1 || (select.name === "segment" && values[0] === "");
  }

  // The reviews that pass, clearest first, each with its sentences and opinions that do.
  function find(filter, patterns) {
    const inScope = (review) =>
      (!filter.segment || review.segment === filter.segment) &&
      (!filter.start || review.period >= filter.start) &&
      (!filter.end || review.period <= filter.end);
    const wanted = (opinion) =>
      ["aspect", "sentiment", "topic", "reason"].every((it) => !filter[it] || opinion[it] === filter[it]) &&
      (!filter.theme || opinion.themes.includes(filter.theme));
    const byReview = new Map();
    for (const { review, text, searched, opinions } of sentences) {
      if (!inScope(review) || !opinions.some(wanted) || patterns.some((it) => searched.search(it) < 0)) continue;
      if (!byReview.has(review)) byReview.set(review, { review, quotes: [] });
      byReview.get(review).quotes.push({ text, opinions: opinions.filter(wanted) });
    }
    const seen = new Set();
    const firsts = [];
    const repeats = [];
    for (const found of byReview.values()) {
      const words = found.quotes[0].text.toLowerCase();
      (seen.has(words) ? repeats : firsts).push(found);
      seen.add(words);
    }
    return firsts.concat(repeats);
  }

  function element(tag, className, ...children) {
    const node = document.createElement(tag);
    if (className) node.className = className;
    node.append(...children);
    return node;
  }

  // Opinion words are bold and targets marked, and what was searched for is marked over both.
  function marked({ text, opinions }, patterns) {
    const kinds = new Array(text.length).fill("");
    // Python counts an emoji as one character, and JavaScript as two.
    const units = (offset) => [...text].slice(0, offset).join("").length;
    for (const { offsets } of opinions) kinds.fill("opinion", units(offsets[2]), units(offsets[3]));
    for (const { offsets, sentiment } of opinions) {
      kinds.fill(sentiment ?? "neutral", units(offsets[0]), units(offsets[1]));
    }
    for (const hit of patterns.flatMap((it) => [...unaccented(text).matchAll(it)])) {
      kinds.fill("hit", hit.index, hit.index + hit[0].length);
    }
    const parts = [];
    for (let start = 0, end = 1; start < text.length; end += 1) {
      if (kinds[end] === kinds[start]) continue;
      const [kind, words] = [kinds[start], text.slice(start, end)];
      parts.push(kind ? element(kind === "opinion" ? "b" : "mark", kind, words) : words);
      start = end;
    }
    return element("p", "", ...parts);
  }

  function item({ review, quotes }, patterns) {
    const opinions = quotes.flatMap((quote) => quote.opinions).filter((it) => it.aspect);
    const facts = [
      ...new Set(opinions.map((it) => `${it.aspect}, ${it.sentiment}`)),
      review.date,
      review.rating !== undefined && `rated ${+review.rating.toFixed(2)}`,
      review.segment,
      review.id && `review ${review.id}`,
    ];
    const sentiments = new Set(opinions.map((it) => it.sentiment));
    const words = quotes.map((quote) => marked(quote, patterns));
    const about = element("small", "", facts.filter(Boolean).join(" · "));
    return element("li", sentiments.size === 1 ? opinions[0].sentiment : "", ...words, about);
  }

  let found = [];
  let patterns = [];

  function extend() {
    const next = found.slice(list.children.length, list.children.length + PAGE);
    list.append(...next.map((it) => item(it, patterns)));
    more.hidden = list.children.length === found.length;
  }

  function counted(total) {
    const plural = (number) => `${count(number)} ${number === 1 ? "review" : "reviews"}`;
    if (!DATA.sampled || total === found.length) return `${plural(found.length)}.`;
    return total > found.length
      ? `${count(found.length)} of the ${plural(total)}.`
      : `${plural(found.length)} among those quoted.`;
  }

  function refresh(filter) {
    patterns = searchPatterns(filter.search ?? "");
    found = find(filter, patterns);
    // A list is too narrow to show all of a long name.
    const chosen = controls.filter((it) => it.value && it.name !== "search").map((it) => it.selectedOptions[0].text);
    document.getElementById("quotes-title").textContent = ["Quotes", ...chosen].join(" · ");
    document.getElementById("quote-count").textContent = counted(Number(filter.total));
    list.replaceChildren();
    extend();
    scroller.scrollTop = 0;
  }

  function followAddress() {
    if (!location.hash.startsWith(ADDRESS)) return drawer.close();
    const filter = Object.fromEntries(new URLSearchParams(location.hash.slice(ADDRESS.length)));
    for (const control of controls) {
      const value = filter[control.name] ?? "";
      control.value = value;
      // A value that no quote on the page has must find nothing, not everything.
      if (control.value !== value) control.add?.(new Option(value, value, false, true));
    }
    // A closed drawer cannot be scrolled back to its top, so it is opened first.
    if (!drawer.open) drawer.showModal();
    refresh(filter);
    // A figure's quotes are for reading: on a phone, the keyboard would cover them.
    (Object.keys(filter).some((name) => name !== "search") ? scroller : controls[0]).focus();
  }

  const addressOf = (filter) => ADDRESS + new URLSearchParams(Object.entries(filter).filter(([, it]) => it !== ""));

  function show(filter) {
    if (drawer.open) history.replaceState(history.state, "", addressOf(filter));
    else history.pushState({ opened: true }, "", addressOf(filter));
    followAddress();
  }

  function close() {
    if (history.state?.opened) return history.back();
    history.replaceState(null, "", "#");
    drawer.close();
  }

  document.getElementById("filters").addEventListener("input", () => {
    const filter = Object.fromEntries(controls.map((control) => [control.name, control.value]));
    refresh(filter);
    history.replaceState(history.state, "", addressOf(filter));
  });
  document.getElementById("clear-filters").addEventListener("click", () => show({}));
  document.getElementById("close-quotes").addEventListener("click", close);
  more.addEventListener("click", extend);
  document.addEventListener("click", ({ target }) => {
    const figure = target.closest("[data-quotes]");
    if (figure) show(JSON.parse(figure.dataset.quotes));
  });
  drawer.addEventListener("cancel", (event) => {
    event.preventDefault();
    close();
  });
  drawer.addEventListener("pointerdown", (event) => {
    if (event.clientX < drawer.getBoundingClientRect().left && event.target === drawer) close();
  });
  addEventListener("popstate", followAddress);
  followAddress();
  return show;
})();
